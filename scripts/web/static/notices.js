// The two lines that float over any page: what it is waiting for, and a message.

const PATIENCE = 300; // milliseconds before a wait is mentioned
const LONG_WAIT = 2500;
const COMPILING = " The first use of a game or a bot compiles it, which can take a minute or two.";

const waitingLine = document.getElementById("waiting");
const messageLine = document.getElementById("message");
let waitTimers = [];
let messageTimer;

export function sentence(text) {
  return text[0].toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");
}

export function tell(text) {
  messageLine.textContent = sentence(text);
  messageLine.hidden = false;
  // Only the top layer lies over an open dialog.
  (document.querySelector("dialog[open]") ?? document.body).append(messageLine.parentElement);
  clearTimeout(messageTimer);
  messageTimer = setTimeout(hush, 2500 + 60 * text.length);
}

export function hush() {
  messageLine.hidden = true;
  messageLine.textContent = "";
}

export function stopWaiting() {
  waitTimers.forEach(clearTimeout);
  waitingLine.hidden = true;
}

export async function waitingFor(text, promise) {
  const show = (words) => {
    waitingLine.textContent = words;
    waitingLine.hidden = false;
    (document.querySelector("dialog[open]") ?? document.body).append(waitingLine.parentElement);
  };
  stopWaiting();
  const timers = [setTimeout(show, PATIENCE, `${text}…`), setTimeout(show, LONG_WAIT, `${text}…${COMPILING}`)];
  waitTimers = timers;
  try {
    return await promise;
  } finally {
    if (waitTimers === timers) stopWaiting();
  }
}


// A click, a tap or a key that comes just after the controls have changed was meant for what was there before.

import { tell } from "./notices.js";

const SETTLING = 500; // milliseconds, which is also the span of a double click
const GUARDED = '[data-once], .board[data-next="turn"]';
let changedAt = -Infinity;

export function controlsChanged() {
  changedAt = performance.now();
}

function refuseIfEarly(event) {
  const isEarly = event.repeat || event.timeStamp - changedAt < SETTLING;
  if (!isEarly || !event.target.closest(GUARDED)) return;
  event.stopPropagation();
  event.preventDefault();
  tell("the choices had just changed, so that did not count");
}

document.addEventListener("click", refuseIfEarly, true);
document.addEventListener("keydown", (event) => ["Enter", " "].includes(event.key) && refuseIfEarly(event), true);

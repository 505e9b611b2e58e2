// Shows the page that the address names: the lobby, `#play/NAME/MOVES` or `#review/NAME/MOVES/SEAT`.

import { usesFinger } from "./device.js";
import { el } from "./dom.js";
import { showLobby } from "./lobby.js";
import { sentence, stopWaiting, tell } from "./notices.js";
import { showPlay } from "./play.js";
import { showReview } from "./review.js";

const PAGES = new Map([["play", showPlay], ["review", showReview]]);
let visit = new AbortController();

async function route() {
  visit.abort();
  stopWaiting();
  const { signal } = (visit = new AbortController());
  const [kind, name = "", ...place] = location.hash.slice(1).split("/");
  const root = el("div", { id: "page" });
  document.getElementById("page").replaceWith(root);
  try {
    await (PAGES.get(kind) ?? showLobby)(root, signal, encodeURIComponent(decodeURIComponent(name)), ...place);
  } catch (error) {
    if (signal.aborted) return;
    root.replaceChildren(
      el("main", { class: "card alone" },
        el("h1", {}, "This page cannot be shown"),
        el("p", {}, sentence(error.message)),
        el("div", { class: "row" },
          el("button", { onclick: route }, "Try again"),
          kind === "play" && error.status === 400 && el("a", { class: "button", href: `#review/${name}` }, "Review"),
          el("a", { class: "button primary", href: "#" }, "All games"))));
  }
}

// The second click of a double click would land on whatever the first one brought up.
// On the board a finger needs two taps, since its first only shows what the move would do.
document.addEventListener("click", (event) => {
  const isTapOnBoard = usesFinger() && event.target.closest(".board svg");
  if (event.detail > 1 && event.target.closest("[data-once]") && !isTapOnBoard) {
    event.stopPropagation();
    event.preventDefault();
    tell("A double click counts once.");
  }
}, true);
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") {
    event.stopPropagation();
    event.preventDefault();
  }
}, true);

addEventListener("unhandledrejection", (event) => {
  if (event.reason.name !== "AbortError") tell(event.reason.message);
  if (event.reason.name === "AbortError" || "status" in event.reason) event.preventDefault();
});

if (location.search) history.replaceState(null, "", location.pathname + location.hash); // a cookie holds the token now
addEventListener("hashchange", route);
route();

// Shows the page that the address names: the lobby, `#play/NAME/MOVES` or `#review/NAME/MOVES/SEAT`.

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

addEventListener("unhandledrejection", (event) => {
  if (event.reason.name !== "AbortError") tell(event.reason.message);
  if (event.reason.name === "AbortError" || "status" in event.reason) event.preventDefault();
});

if (location.search) history.replaceState(null, "", location.pathname + location.hash); // a cookie holds the token now
addEventListener("hashchange", route);
route();

// A game's rules, in a dialog.

import { ask } from "./api.js";
import { el, openDialog } from "./dom.js";
import { waitingFor } from "./notices.js";

export async function showRules(signal, path) {
  const guide = await waitingFor("Fetching the rules", ask(signal, path));
  const parts = [guide.how_to, guide.picture, guide.rules].map((html) => [...new DOMParser().parseFromString(html, "text/html").body.childNodes]);
  openDialog(signal, guide.title, el("article", { class: "rules", tabindex: 0 }, parts));
}

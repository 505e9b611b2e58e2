// A game's rules, in a dialog.

import { ask } from "./api.js";
import { el, openDialog } from "./dom.js";

export async function showRules(signal, path) {
  const { html } = await ask(signal, path);
  const { body } = new DOMParser().parseFromString(html, "text/html");
  const title = body.querySelector("h1");
  title?.remove();
  openDialog(signal, title?.textContent ?? "Rules", el("article", { class: "rules", tabindex: 0 }, [...body.childNodes]));
}

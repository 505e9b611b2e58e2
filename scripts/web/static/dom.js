// Making elements. A string always becomes text, never markup.

import { controlsChanged } from "./settling.js";

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return refill(node, ...children);
}

// Children may come in lists, and those that are false, null or empty are left out.
export function refill(node, ...children) {
  node.replaceChildren(...children.flat(2).filter((child) => child || child === 0));
  return node;
}

export function el(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// `choices` are pairs of a value and its label.
export function select(choices, chosen, attributes = {}) {
  const options = choices.map(([value, label]) => el("option", { value, selected: value === chosen }, label));
  return el("select", attributes, options);
}

export function field(label, control, badge) {
  control.setAttribute("aria-label", label); // or a menu's name would take in its choices
  return el("label", { class: "field" }, el("span", {}, badge, label), control);
}

export function seatBadge(seat, seats) {
  const badge = el("span", { class: "seat-badge", "aria-hidden": "true" }, seats[seat].initial);
  badge.style.background = seats[seat].colour;
  return badge;
}

export const bringIntoView = (node) => node.scrollIntoView({ block: "nearest" });

export const listing = (words) => new Intl.ListFormat("en-GB").format(words);

export function openDialog(signal, title, ...children) {
  const close = el("button", { class: "quiet", onclick: () => dialog.close() }, "Close");
  const dialog = el("dialog", { "aria-label": title, onclose: () => dialog.remove() },
    el("header", {}, el("h2", {}, title), close), el("div", { class: "dialog-body" }, children));
  signal.addEventListener("abort", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  controlsChanged();
  return dialog;
}

// Keys that work anywhere on a page, except in a dialog or while typing.
export function onKeys(signal, actions) {
  addEventListener("keydown", (event) => {
    const action = actions[event.key] ?? actions[event.key?.toLowerCase()];
    const isTyping = event.target.matches("select, input") && event.key.length > 1 && event.key !== "Escape";
    if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    if (event.target.closest("dialog, select") || (event.repeat && event.key.length === 1)) return;
    event.preventDefault();
    action();
  }, { signal });
}

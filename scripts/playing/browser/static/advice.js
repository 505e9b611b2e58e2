// A bot's likeliest moves, on the board and as a list.

import { el } from "./dom.js";

const percent = (chance) => (chance > 0 && chance < 0.005 ? "<1%" : `${Math.round(100 * chance)}%`);

export const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;

// A move that has no place on the board is shown on its mover's panel.
export function markAdvice(board, advice, mover) {
  board.clear("advice");
  for (const move of advice.likeliest) {
    const path = move.picks.filter((name) => board.has(name));
    const place = path.at(-1) ?? `seat ${mover}`;
    if (!board.has(place)) continue;
    const kind = move.name === advice.choice ? "best" : move.name === advice.played ? "played" : "likely";
    if (kind === "best") board.cover(move.covers ?? [], move.colour, "advice");
    path.forEach((name) => board.add("advice", name, { class: `outline ${kind}` }));
    if (path.length > 1) board.arrow("advice", path[0], place);
    const words = [move.chance !== null && `${percent(move.chance)}:`, move.name, move.name === advice.played && "(played)"];
    board.badge("advice", place, words.filter(Boolean).join(" "), kind);
  }
  board.layers.advice.append(...board.layers.advice.querySelectorAll(".badge")); // above all the outlines
}

export function listAdvice(advice) {
  return el("ul", { class: "chances" }, advice.likeliest.map((move) => el("li", {},
    el("span", {}, move.name, move.name === advice.played && el("span", { class: "pill" }, "played")),
    move.chance !== null && [el("meter", { value: move.chance }), el("span", {}, percent(move.chance))],
    move.chance === null && move.name === advice.choice && el("span", { class: "pill" }, "its choice"))));
}

// A bot's likeliest moves, on the board and as a list.

import { el } from "./dom.js";

export const percent = (chance) => (chance > 0 && chance < 0.005 ? "<1%" : `${Math.round(100 * chance)}%`);

// The bot's choice and the move that was played, in outline only, so that nothing on the board is covered.
// A move that has no place on the board is shown on its mover's panel.
export function markAdvice(board, advice, mover) {
  board.clear("advice");
  for (const move of advice.likeliest.filter(({ name }) => [advice.choice, advice.played].includes(name))) {
    const kind = move.name === advice.choice ? "best" : "played";
    const path = move.picks.filter((name) => board.has(name));
    const places = path.length ? path : [`seat ${mover}`].filter((name) => board.has(name));
    if (kind === "best") board.cover(move.covers ?? [], move.colour, "advice");
    places.forEach((name) => board.add("advice", name, { class: `outline ${kind}` }));
  }
}

// A network's percentages are how often it would choose each move, and are labelled so.
export function listAdvice(advice) {
  const isNetwork = advice.likeliest[0].chance !== null;
  return el("div", { class: "chances" },
    isNetwork && el("small", {}, "How often it would choose each move (not a chance of winning)"),
    el("ul", {}, advice.likeliest.map((move) => el("li", {},
      el("span", {}, move.label, move.name === advice.played && el("span", { class: "pill" }, "played")),
      isNetwork ? [el("meter", { value: move.chance }), el("span", {}, percent(move.chance))]
        : move.name === advice.choice && el("span", { class: "pill" }, "its choice")))));
}

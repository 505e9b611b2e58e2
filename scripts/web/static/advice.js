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

// The list is also the key to the outlines. A network's percentages are how often it would choose each move.
export function listAdvice(advice) {
  const isNetwork = advice.likeliest[0].chance !== null;
  const row = (move) => {
    const [isBest, isPlayed] = [move.name === advice.choice, move.name === advice.played];
    return el("li", { class: !isBest && !isPlayed && "other" },
      el("span", { class: `key ${isBest ? "best" : isPlayed ? "played" : ""}` }),
      el("span", { class: "label" }, move.label, isBest && el("span", { class: "pill" }, "its choice"), isPlayed && el("span", { class: "pill" }, "played")),
      isNetwork && el("span", { class: "often" }, percent(move.chance)));
  };
  return el("div", { class: "chances" },
    el("ul", {}, advice.likeliest.map(row)),
    isNetwork && el("small", { class: "often" }, "How often it would choose each move (not a chance of winning)"));
}

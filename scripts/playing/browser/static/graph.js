// A network's value through a game, with a line for each seat.

import { signed } from "./advice.js";
import { svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, MARGIN] = [300, 110, 36, 8];

// `go` is called with the count of moves that was clicked on.
export function valueGraph(decisions, moves, at, seats, go) {
  const values = decisions.map((decision) => decision.value);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const x = (count) => LEFT + ((WIDTH - LEFT - MARGIN) * count) / Math.max(moves, 1);
  const y = (value) => HEIGHT - MARGIN - ((HEIGHT - 2 * MARGIN) * (value - least)) / (most - least || 1);
  const level = (value) => [
    svg("line", { class: "level", x1: LEFT, x2: WIDTH - MARGIN, y1: y(value), y2: y(value) }),
    svg("text", { x: LEFT - 4, y: y(value) + 3 }, signed(value)),
  ];
  const lines = [...Map.groupBy(decisions, (decision) => decision.seat)].map(([seat, own]) => svg("polyline",
    { stroke: seats[seat].colour, points: own.map((decision) => `${x(decision.at)},${y(decision.value)}`).join(" ") },
    svg("title", {}, `Seat ${seat}`)));
  const onclick = (event) => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const clicked = ((event.clientX - left) / width) * WIDTH;
    go(decisions.toSorted((one, other) => Math.abs(x(one.at) - clicked) - Math.abs(x(other.at) - clicked))[0].at);
  };
  return svg("svg", { class: "graph", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "The value through the game", onclick },
    [...new Set([least, (least + most) / 2, most])].map(level), lines,
    svg("line", { class: "now", x1: x(at), x2: x(at), y1: 0, y2: HEIGHT }));
}

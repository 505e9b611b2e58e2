// Each seat's chance of winning through a game, with the rounds marked.

import { percent } from "./advice.js";
import { el, seatBadge, svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, MARGIN, FOOT] = [300, 130, 34, 6, 16];

// `points` hold the `chances` after `at` moves, and `rounds` the `number` of the round that begins there.
// `go` is called with the count of moves that was clicked on.
export function chanceGraph(table, { points, rounds, moves, at }, go) {
  const { seats } = table.about;
  const x = (count) => LEFT + ((WIDTH - LEFT - MARGIN) * count) / Math.max(moves, 1);
  const y = (chance) => HEIGHT - FOOT - (HEIGHT - FOOT - MARGIN) * chance;
  const nearest = (place) => points.toSorted((one, other) => Math.abs(x(one.at) - place) - Math.abs(x(other.at) - place))[0];
  const level = (chance) => [
    svg("line", { class: "level", x1: LEFT, x2: WIDTH - MARGIN, y1: y(chance), y2: y(chance) }),
    svg("text", { x: LEFT - 4, y: y(chance) + 3 }, percent(chance)),
  ];
  const round = ({ at: start, number }, index) => [
    svg("line", { class: "level", x1: x(start), x2: x(start), y1: y(1), y2: HEIGHT }),
    svg("text", { class: "round", x: (x(start) + x(rounds[index + 1]?.at ?? moves)) / 2, y: HEIGHT - 3 }, number),
  ];
  const line = (seat) => svg("polyline", {
    class: seat === table.you && "own", stroke: seats[seat].colour,
    points: points.map((point) => `${x(point.at)},${y(point.chances[seat])}`).join(" "),
  });
  const now = points.find((point) => point.at === at);
  const onclick = (event) => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    go(nearest(((event.clientX - left) / width) * WIDTH).at);
  };
  return [
    svg("svg", { class: "graph", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Each player's chance of winning", onclick },
      [0, 0.5, 1].map(level), rounds.map(round), svg("text", { class: "word", x: 0, y: HEIGHT - 3 }, rounds[0]?.word),
      [...seats.keys()].map(line), svg("line", { class: "now", x1: x(at), x2: x(at), y1: 0, y2: y(0) })),
    el("div", { class: "row scores" }, seats.map((_, seat) =>
      el("span", {}, seatBadge(seat, seats), table.who(seat), el("b", {}, now ? percent(now.chances[seat]) : "–")))),
  ];
}

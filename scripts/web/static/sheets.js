// The cards that the game dwells on: an auction's result, a payday, and the final scores.

import { el, seatBadge } from "./dom.js";

const signed = (number) => (number < 0 ? `−${-number}` : String(number));

// `rows` are pairs of a source and its points for each seat. A row adds them up, and `notes` follow it.
function sheet(table, rows, sumLabel, { winners = [], notes = [] }) {
  const { seats } = table.about;
  const sums = seats.map((_, seat) => rows.reduce((sum, [, points]) => sum + points[seat], 0));
  const row = (label, numbers) => el("tr", {}, el("th", {}, label),
    numbers.map((number, seat) => el("td", { class: winners.includes(seat) ? "winner" : !number && "nothing" }, signed(number))));
  return el("table", { class: "sheet" },
    el("thead", {}, el("tr", {}, el("td"), seats.map((_, seat) => el("th", { "aria-label": table.who(seat) },
      seatBadge(seat, seats), seat === table.you && el("small", {}, "You"))))),
    el("tbody", {}, rows.map(([label, points]) => row(label, points))),
    el("tfoot", {}, row(sumLabel, sums), notes.map(([label, numbers]) => row(label, numbers))));
}

export function paydayCard(table, payday) {
  return el("section", { class: "moment" }, el("h2", {}, payday.title), sheet(table, payday.sheet, "In all", { notes: payday.notes }));
}

export function auctionCard(table, auction) {
  return el("section", { class: "moment auction" },
    auction.seat !== null && seatBadge(auction.seat, table.about.seats), el("p", {}, el("b", {}, `${auction.title}: `), auction.lot));
}

export function resultCard(table, result) {
  return el("section", { class: "card" },
    el("h2", {}, result.headline),
    sheet(table, result.breakdown, `Final ${table.about.unit}`, { winners: result.winners }),
    result.notes.map((note) => el("p", {}, note)));
}

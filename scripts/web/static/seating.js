// The part of a form that says who sits where.

import { el, field, refill, seatBadge, select } from "./dom.js";

const PERSON = "";

// A menu of the bots on offer, under their headings. `first` holds choices that come before them.
export function botMenu(kind, chosen, attributes, first = []) {
  const menu = select(first, chosen, attributes);
  for (const [label, bots] of Map.groupBy(kind.ladder, (bot) => bot.group)) {
    menu.append(el("optgroup", { label }, bots.map((bot) => el("option", { value: bot.name }, bot.title))));
  }
  menu.value = chosen;
  return menu;
}

export class Seating {
  // `sitters` has a bot's name, or null for a person, for each of the first seats.
  constructor(kind, players, sitters) {
    this.kind = kind;
    this.node = el("div", { class: "seating" });
    this.menus = [];
    this.resize(players, sitters.map((name) => name ?? PERSON));
  }

  resize(players, sitters = this.menus.map((menu) => menu.value)) {
    const offered = [PERSON, ...this.kind.ladder.map((bot) => bot.name)];
    const known = (name) => [name, name?.split(":")[0]].find((each) => offered.includes(each)) ?? this.kind.rival;
    this.menus = Array.from({ length: players }, (_, seat) =>
      botMenu(this.kind, known(sitters[seat]), { onchange: () => this.describe() }, [[PERSON, "You"]]));
    this.lines = this.menus.map(() => el("small"));
    const { colours } = this.kind;
    refill(this.node, this.menus.map((menu, seat) => el("div", {}, field(colours[seat].label, menu, seatBadge(seat, colours)), this.lines[seat])));
    this.describe();
  }

  // The first person is "you", and each bot gets its line.
  describe() {
    const first = this.value.people[0] ?? Infinity;
    this.menus.forEach((menu, seat) => {
      menu.options[0].textContent = seat > first ? "Another person" : "You";
      this.lines[seat].textContent = this.kind.ladder.find((bot) => bot.name === menu.value)?.about ?? "Plays at this screen.";
    });
  }

  get value() {
    const names = this.menus.map((menu) => menu.value);
    return {
      people: [...names.keys()].filter((seat) => names[seat] === PERSON),
      bots: names.filter((name) => name !== PERSON),
    };
  }
}

// A form whose button does nothing more until `submit` is done.
export function form(label, submit, ...children) {
  const button = el("button", { class: "primary", "data-once": true }, label);
  const onsubmit = async (event) => {
    event.preventDefault();
    if (button.disabled) return;
    button.disabled = true;
    try {
      await submit();
    } finally {
      button.disabled = false;
    }
  };
  return el("form", { onsubmit }, children, button);
}

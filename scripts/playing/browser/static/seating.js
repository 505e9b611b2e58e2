// The part of a form that says who sits where.

import { el, field, refill, select } from "./dom.js";

const PERSON = "";

export class Seating {
  // `sitters` has a bot's name, or null for a person, for each of the first seats.
  constructor(kind, players, sitters) {
    this.kind = kind;
    this.node = el("div", { class: "seating" });
    this.menus = [];
    this.resize(players, sitters.map((name) => name ?? PERSON));
  }

  resize(players, sitters = this.menus.map((menu) => menu.value)) {
    const choices = [[PERSON, "a person"], ...this.kind.bots.map((name) => [name, name])];
    const known = (name) => choices.find(([value]) => value === name || value === name?.split(":")[0])?.[0] ?? this.kind.rival;
    this.menus = Array.from({ length: players }, (_, seat) => select(choices, known(sitters[seat])));
    refill(this.node, this.menus.map((menu, seat) => field(`Seat ${seat}`, menu)));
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

// Making a move: the picks so far narrow the legal gestures down, until one is left.

import { usesFinger, usesKeyboard } from "./device.js";
import { bringIntoView, el, listing, refill } from "./dom.js";
import { NumberControl } from "./number.js";
import { controlsChanged } from "./settling.js";

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Chooser {
  // `play` is called with the names of the chosen moves. `lastPick` is where the keyboard was at the last move.
  constructor(table, frame, play, lastPick) {
    Object.assign(this, { table, board: table.board, frame, play, lastPick, aimed: null });
    this.turns = [...new Set(frame.gestures.map((gesture) => gesture.turned).filter(Boolean))];
    this.turned = this.turns[0] ?? "";
    this.offer([]);
  }

  // Show the choices that follow some picks.
  offer(picks, near) {
    this.picks = picks;
    controlsChanged();
    this.draw(near);
  }

  // The gestures that are still possible, by their next pick.
  options(picks = this.picks) {
    const open = this.frame.gestures.filter((gesture) =>
      (!gesture.turned || gesture.turned === this.turned) && picks.every((pick, index) => gesture.picks[index] === pick));
    return Map.groupBy(open, (gesture) => gesture.picks[picks.length]);
  }

  // The gesture that a pick would finish, if it would.
  finished(name) {
    return this.options().get(name)?.find((gesture) => gesture.number === null && gesture.picks.length === this.picks.length + 1);
  }

  draw(near = this.aimed) {
    const options = this.options();
    const regions = [...options.keys()].filter((name) => this.board.has(name));
    this.board.clear("marks");
    this.held = usesFinger() ? [] : null; // see `hold`
    this.picks.filter((name) => this.board.has(name)).forEach((name) => this.board.add("marks", name, { class: "picked" }));
    this.turns.forEach((name) => this.board.add("marks", name, {
      class: name === this.turned ? "picked turn" : "turn", "data-turn": name, onclick: () => this.turnTo(name),
    }));
    this.marks = new Map(this.board.largestFirst(regions).map((name) => [name, this.mark(name, options.get(name))]));
    this.confirm = el("button", { class: "primary", hidden: true, "data-once": true, onclick: () => this.pick(this.aimed) });
    this.numbers = [];
    refill(this.table.choices,
      [...options].filter(([name]) => !this.board.has(name)).map(([name, gestures]) => this.controls(name, gestures)),
      this.turns.length > 1 && el("button", { onclick: () => this.turn(), title: "R" }, "Turn the piece"),
      this.confirm,
      this.picks.length > 0 && el("button", { class: "quiet", onclick: () => this.back(), title: "Escape" }, "Back"));
    this.spots = regions.filter((name) => this.finished(name)?.covers.length);
    this.aim(this.spots.length ? this.nearest(this.spots, near) : null);
    this.reveal();
    if (usesKeyboard()) this.firstControl().focus({ preventScroll: true });
  }

  // On a phone, scroll to the marks. If they do not all fit, a piece's squares come first, and then the piece.
  reveal() {
    this.board.reveal("marks");
    this.board.reveal("marks", this.spots.map((name) => this.marks.get(name)));
    this.board.reveal("covers");
    bringIntoView(this.table.status);
  }

  // Where the keyboard starts. It stays where it was if it can, and never goes by itself to another whole move.
  firstControl() {
    const controls = [...this.table.choices.querySelectorAll("[data-pick]"), ...this.marks.values()];
    if (this.picks.length || this.spots.length) return this.marks.get(this.aimed) ?? this.numbers[0]?.box ?? controls[0];
    return this.numbers[0]?.box
      ?? controls.find((control) => control.dataset.pick === this.lastPick)
      ?? controls.find((control) => !this.finished(control.dataset.pick))
      ?? (this.marks.size ? this.board.node : this.table.choices);
  }

  mark(name, gestures) {
    const isSpot = gestures.some((gesture) => gesture.covers.length);
    const gesture = this.finished(name);
    const onclick = () => {
      if (isSpot) return this.click(name);
      // A finger cannot hover, so its first tap shows what the move does, and a second one makes it.
      if (usesFinger() && gesture && this.aimed !== name) return this.firstTap(name);
      this.pick(name);
    };
    return this.board.add("marks", name, {
      class: isSpot ? "mark spot" : gesture && this.action(gesture).gives_up ? "mark loss" : "mark",
      role: "button", tabindex: 0, "data-pick": name, "data-once": true,
      "aria-label": gesture ? this.label(gesture) : this.board.regions[name].title || name,
      onclick, onkeydown: (event) => this.press(event, name), ...this.aiming(name, isSpot),
    });
  }

  // The explanation may cover the mark, which then scrolls clear. So a quick second tap counts wherever it lands.
  firstTap(name) {
    this.aim(name);
    this.board.reveal("marks", [this.marks.get(name)]);
    [this.table.explanation, this.confirm].forEach(bringIntoView);
    addEventListener("click", (event) => {
      if (event.detail !== 2) return;
      event.stopPropagation();
      event.preventDefault();
      this.pick(name);
    }, { capture: true, once: true });
  }

  controls(name, gestures) {
    const numbered = gestures.filter((gesture) => gesture.number !== null);
    const plain = gestures.filter((gesture) => gesture.number === null);
    const [cost, gesture] = [this.cost(plain), this.finished(name)];
    const control = numbered.length > 0 && new NumberControl(name, numbered, this);
    if (control) this.numbers.push(control);
    return [control && control.node, plain.length > 0 && el("button",
      { class: "choice", "data-pick": name, "data-once": true, onclick: () => this.pick(name), ...this.aiming(name) },
      gesture ? this.label(gesture) : `${this.frame.buttons[name]}…`, cost && el("small", {}, `costs ${cost}`))];
  }

  // When the mouse leaves, the explanation stays, so that it can be read to its end.
  aiming(name, isSpot = false) {
    return {
      onpointerenter: (event) => event.pointerType === "mouse" && (isSpot ? this.point(name) : this.aim(name)),
      onfocus: () => usesKeyboard() && (this.held && isSpot ? this.hold(name, []) : this.aim(name)),
    };
  }

  action(gesture) {
    return this.frame.actions[gesture.moves[0]];
  }

  label(gesture) {
    return gesture.covers.length ? `Lay it on ${listing(gesture.covers)}` : this.action(gesture).label;
  }

  // The one cost of some gestures, or the span of their costs.
  cost(gestures) {
    const costs = [...new Set(gestures.map((gesture) => this.action(gesture).cost))];
    if (costs.length < 2) return costs[0] ?? "";
    const amounts = costs.map((cost) => parseInt(cost) || 0);
    const unit = costs[amounts.indexOf(Math.max(...amounts))].replace(/^[\d\s]*/, "");
    return `${[...new Set([Math.min(...amounts), Math.max(...amounts)])].join("–")} ${unit}`;
  }

  // Show what a pick would do, without making it.
  aim(name) {
    this.aimed = name;
    const gesture = name === null ? undefined : this.finished(name);
    this.board.clear("covers");
    this.marks.forEach((mark, other) => mark.classList.toggle("aimed", other === name));
    this.confirm.hidden = !gesture || !this.board.has(name) || !(gesture.covers.length ? this.held : usesFinger());
    if (gesture) {
      this.board.cover(gesture.covers, gesture.colour);
      this.confirm.textContent = gesture.covers.length ? "Place it here" : this.label(gesture);
      this.confirm.classList.toggle("loss", this.action(gesture).gives_up);
      this.explain(gesture, name);
    } else if (name !== null && this.board.has(name)) {
      this.table.describe(name);
    } else if (name !== null) {
      this.table.explain({ title: this.frame.buttons[name], text: this.frame.verbs[name] });
    } else {
      this.rest();
    }
  }

  // What the explanation says while nothing is pointed at.
  rest() {
    if (this.numbers.length) return this.numbers[0].explain();
    const [hasMarks, hasButtons] = [this.marks.size > 0, this.table.choices.querySelector("[data-pick]")];
    const ways = [hasMarks && "something outlined", hasButtons && "a button"].filter(Boolean);
    const title = this.picks.map((name) => this.board.regions[name]?.title ?? this.frame.buttons[name]).join(", ");
    this.table.explain({ title, text: `${this.picks.length ? "Now pick" : "Pick"} ${ways.join(", or ")}.` });
  }

  // `name` is the region that is pointed at, if any.
  explain(gesture, name) {
    const { cost, explain } = this.action(gesture);
    const label = this.label(gesture);
    const title = cost ? `${label} (costs ${cost})` : !explain.startsWith(label) && label;
    if (!gesture.covers.length) return this.table.explain({ title, text: explain, more: this.board.regions[name]?.about });
    const how = this.held ? "Choose another square to move it." : usesKeyboard() ? "The arrows move it, and Enter lays it." : "Click to lay it there.";
    this.table.explain({ title, text: how });
  }

  pick(name) {
    const gesture = this.finished(name);
    if (gesture) return this.play(gesture.moves);
    this.offer([...this.picks, name]);
  }

  // The spot nearest to a square from which the piece covers it, if there is one.
  spotOver(name) {
    return this.nearest(this.spots.filter((each) => this.finished(each).covers.includes(name)), name);
  }

  // The mouse has come to a region. It returns whether the piece can cover that.
  point(name) {
    const spot = this.spotOver(name);
    if (spot && !this.held) this.aim(spot);
    return Boolean(spot);
  }

  // Set the piece down, so that it no longer follows the mouse. The button lays it there, and so do `squares`.
  hold(spot, squares) {
    this.held = squares;
    this.aim(spot);
    this.board.reveal("covers");
  }

  // A click on a square, or on a region that is not marked, may move or lay the piece, or start another move.
  // It returns whether it did.
  click(name) {
    const spot = this.spotOver(name);
    if (spot) {
      if (this.held?.includes(name)) this.pick(this.aimed);
      else if (this.held || usesFinger()) this.hold(spot, [name]);
      else this.pick(spot);
      return true;
    }
    if (!this.picks.length) return false;
    const isOther = name !== this.picks[0] && this.options([]).has(name);
    this.picks = [];
    this.offer(isOther && !this.finished(name) ? [name] : []);
    return this.picks.length > 0;
  }

  back() {
    this.offer(this.picks.slice(0, -1));
  }

  turn() {
    if (this.turns.length) this.turnTo(this.turns[(this.turns.indexOf(this.turned) + 1) % this.turns.length]);
  }

  turnTo(name) {
    this.turned = name;
    this.draw();
  }

  // Set the controls to a bot's move, and return its label.
  suggest(moves) {
    const gesture = this.frame.gestures.find((each) => each.moves.join() === moves.join());
    this.turned = gesture.turned || this.turned;
    this.offer([], gesture.picks.at(-1));
    this.numbers.forEach((control) => control.setTo(gesture));
    if (gesture.covers.length) this.hold(gesture.picks.at(-1), gesture.covers);
    else this.explain(gesture);
    return this.label(gesture);
  }

  press(event, name) {
    if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      this.pick(name);
    } else if (event.key in DIRECTIONS) {
      event.preventDefault();
      this.marks.get(this.nearest([...this.marks.keys()], name, DIRECTIONS[event.key]))?.focus();
    }
  }

  // The region of `names` that is nearest to another, in any direction or in one.
  nearest(names, from, direction) {
    if (from === null || !this.board.has(from)) return names[0];
    const [x, y] = this.board.centre(from);
    const distance = (name) => {
      const [across, down] = this.board.centre(name).map((place, axis) => place - [x, y][axis]);
      if (!direction) return Math.hypot(across, down);
      const ahead = across * direction[0] + down * direction[1];
      return ahead > 1 ? ahead + 3 * Math.abs(across * direction[1] + down * direction[0]) : Infinity;
    };
    return names.filter((name) => distance(name) < Infinity).toSorted((one, other) => distance(one) - distance(other))[0];
  }
}

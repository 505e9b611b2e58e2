// The control for moves that differ only in a number, such as bids. It starts with none, so that none is taken unread.

import { el } from "./dom.js";

export class NumberControl {
  constructor(verb, gestures, chooser) {
    this.gestures = gestures.toSorted((one, other) => one.number - other.number);
    Object.assign(this, { verb, chooser, index: -1 });
    const [least, most] = [this.gestures[0].number, this.gestures.at(-1).number];
    this.range = `${least} to ${most}`;
    const slide = () => this.set(Number(this.slider.value));
    this.slider = el("input", {
      type: "range", min: 0, max: gestures.length - 1, value: 0, tabindex: -1, "aria-label": `${verb} slider`,
      oninput: slide, onclick: slide,
    });
    this.box = el("input", {
      type: "number", min: least, max: most, placeholder: "?", "aria-label": verb,
      oninput: () => (this.typed() < 0 ? this.refuse() : this.set(this.typed())),
      onfocus: () => this.box.select(),
    });
    this.button = el("button", { class: "choice", disabled: true, "data-once": true, "data-number": verb }, `${chooser.frame.buttons[verb]}…`);
    const step = (by, sign, label) => el("button", { type: "button", tabindex: -1, "aria-label": label, onclick: () => this.set(this.nearest() + by) }, sign);
    const onsubmit = (event) => {
      event.preventDefault();
      chooser.play(this.gesture.moves);
    };
    this.node = el("form", { class: "number", novalidate: true, onsubmit },
      this.slider, step(-1, "−", "less"), this.box, step(1, "+", "more"), this.button);
  }

  get gesture() {
    return this.gestures[this.index];
  }

  typed() {
    return this.gestures.findIndex((gesture) => gesture.number === this.box.valueAsNumber);
  }

  // The place of the largest allowed number that is not above the typed one, or -1.
  nearest() {
    return this.gestures.findLastIndex((gesture) => gesture.number <= this.box.valueAsNumber);
  }

  // While the box holds no allowed number, the button names none and does nothing.
  refuse() {
    this.index = -1;
    this.button.disabled = true;
    this.button.textContent = this.range;
    this.chooser.table.explain({ warning: `Type a whole number from ${this.range}.` });
  }

  set(index) {
    this.index = Math.max(0, Math.min(index, this.gestures.length - 1));
    this.slider.value = this.index;
    if (this.typed() !== this.index) this.box.value = this.gesture.number;
    this.button.disabled = false;
    this.button.textContent = this.chooser.label(this.gesture);
    this.explain();
  }

  explain() {
    const { table, frame } = this.chooser;
    if (this.gesture) this.chooser.explain(this.gesture);
    else table.explain({ title: frame.buttons[this.verb], text: `Choose a number from ${this.range}.` });
  }

  setTo(gesture) {
    if (this.gestures.includes(gesture)) this.set(this.gestures.indexOf(gesture));
  }
}

// The control for moves that differ only in a number, such as bids.

import { el } from "./dom.js";
import { tell } from "./notices.js";

export class NumberControl {
  constructor(verb, gestures, chooser) {
    this.gestures = gestures.toSorted((one, other) => one.number - other.number);
    this.chooser = chooser;
    const [least, most] = [this.gestures[0].number, this.gestures.at(-1).number];
    this.slider = el("input", {
      type: "range", min: 0, max: gestures.length - 1, tabindex: -1, "aria-label": `${verb} slider`,
      oninput: () => this.set(Number(this.slider.value)),
    });
    this.box = el("input", {
      type: "number", min: least, max: most, "aria-label": verb,
      oninput: () => this.typed() >= 0 && this.set(this.typed()),
      onfocus: () => this.box.select(),
    });
    this.button = el("button", { class: "choice", "data-once": true, "data-number": verb });
    const step = (by, sign, label) => el("button", { type: "button", tabindex: -1, "aria-label": label, onclick: () => this.set(this.index + by) }, sign);
    const onsubmit = (event) => {
      event.preventDefault();
      if (this.typed() < 0) tell(`that number is not allowed now; the least is ${least} and the most is ${most}`);
      else chooser.play(this.gesture.moves);
    };
    this.node = el("form", { class: "number", novalidate: true, onsubmit },
      this.slider, step(-1, "−", "less"), this.box, step(1, "+", "more"), this.button);
    this.set(0);
  }

  get gesture() {
    return this.gestures[this.index];
  }

  typed() {
    return this.gestures.findIndex((gesture) => gesture.number === this.box.valueAsNumber);
  }

  set(index) {
    this.index = Math.max(0, Math.min(index, this.gestures.length - 1));
    this.slider.value = this.index;
    if (this.typed() !== this.index) this.box.value = this.gesture.number;
    this.button.textContent = this.gesture.moves[0];
    this.chooser.explain(this.gesture);
  }

  setTo(gesture) {
    if (this.gestures.includes(gesture)) this.set(this.gestures.indexOf(gesture));
  }
}

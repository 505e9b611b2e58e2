// The game's own picture, and what is laid over its regions. It knows no game.

import { el, refill, svg } from "./dom.js";

// These two are also in table.css.
const SIDEWAYS = matchMedia("(max-height: 499px) and (orientation: landscape)");
const PHONE = matchMedia("(max-width: 899px)");

export class Board {
  // `onPoint` hears of each region that the mouse enters, and `onClick` of one that is not marked.
  constructor() {
    this.node = el("div", { class: "board" });
    this.regions = {};
    this.onPoint = this.onClick = () => {};
    this.layers = Object.fromEntries(["regions", "trace", "marks", "covers", "advice"].map((name) => [name, svg("g", { class: name })]));
  }

  // Which of the server's layouts suits the room that there is.
  get layout() {
    if (SIDEWAYS.matches) return "sideways";
    if (PHONE.matches) return "phone";
    const shape = this.node.clientWidth / this.node.clientHeight;
    return shape > 1.8 ? "wide" : shape > 1.42 ? "laptop" : "tall";
  }

  show(frame) {
    this.regions = frame.regions;
    this.clear("trace", "covers", "marks", "advice");
    if (!frame.svg) return refill(this.node, el("pre", {}, frame.text));
    this.picture = new DOMParser().parseFromString(frame.svg, "image/svg+xml").documentElement;
    refill(this.layers.regions, this.largestFirst(Object.keys(this.regions)).map((name) => this.rect(name, {
      onpointerenter: (event) => event.pointerType === "mouse" && this.onPoint(name),
      onclick: () => this.onClick(name),
      "data-region": name,
    })));
    this.picture.append(...Object.values(this.layers));
    refill(this.node, this.picture);
  }

  empty() {
    this.regions = {};
    refill(this.node);
  }

  clear(...layers) {
    layers.forEach((name) => refill(this.layers[name]));
  }

  has(name) {
    return Object.hasOwn(this.regions, name);
  }

  // So that a small region lies on top of the large one that holds it.
  largestFirst(names) {
    const size = (name) => Math.round(this.regions[name].area[2] * this.regions[name].area[3] / 50);
    return names.toSorted((one, other) => size(other) - size(one));
  }

  centre(name) {
    const [x, y, width, height] = this.regions[name].area;
    return [x + width / 2, y + height / 2];
  }

  rect(name, attributes) {
    const [x, y, width, height] = this.regions[name].area;
    return svg("rect", { x, y, width, height, rx: 4, ...attributes });
  }

  add(layer, name, attributes) {
    return this.layers[layer].appendChild(this.rect(name, attributes));
  }

  // A piece as it would lie.
  cover(names, fill, layer = "covers") {
    names.forEach((name) => this.add(layer, name, { class: "cover", rx: 2, fill: fill || "white" }));
  }

  // On a phone, scroll to a layer's marks: to all of them if they fit in the room that there is, or else to the first.
  reveal(layer, nodes = this.layers[layer].children) {
    const marks = [...nodes].map((node) => node.getBoundingClientRect());
    if (!(PHONE.matches || SIDEWAYS.matches) || !marks.length) return;
    const edges = (name) => document.querySelector(name).getBoundingClientRect();
    const [scroller, top, bottom] = SIDEWAYS.matches ? [this.node, 0, innerHeight] : [window, edges(".bar").bottom, edges(".controls").top];
    const [first, last] = [Math.min(...marks.map((box) => box.top)) - 12, Math.max(...marks.map((box) => box.bottom)) + 12];
    if (last - first <= bottom - top) scroller.scrollBy(0, first < top ? first - top : Math.max(last - bottom, 0));
    else if (!marks.some((box) => box.top > top && box.bottom < bottom)) scroller.scrollBy(0, first - top);
  }
}

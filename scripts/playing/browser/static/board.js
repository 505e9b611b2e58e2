// The game's own picture, and what is laid over its regions. It knows no game.

import { el, refill, svg } from "./dom.js";

const PHONE = matchMedia("(max-width: 899px)");
const BADGE = { size: 10, height: 14 };

export class Board {
  // `onPoint` hears of the region under the pointer, or of null, and `onClick` of one that is not marked.
  constructor() {
    this.node = el("div", { class: "board" });
    this.regions = {};
    this.onPoint = this.onClick = () => {};
    this.layers = Object.fromEntries(["regions", "trace", "marks", "covers", "badges", "advice"].map((name) => [name, svg("g", { class: name })]));
  }

  // Which of the server's layouts suits the room that there is.
  get layout() {
    if (PHONE.matches) return "phone";
    const shape = this.node.clientWidth / this.node.clientHeight;
    return shape > 1.8 ? "wide" : shape > 1.42 ? "laptop" : "tall";
  }

  show(frame) {
    this.regions = frame.regions;
    this.clear("trace", "covers", "marks", "badges", "advice");
    if (!frame.svg) return refill(this.node, el("pre", {}, frame.text));
    this.picture = new DOMParser().parseFromString(frame.svg, "image/svg+xml").documentElement;
    refill(this.layers.regions, this.largestFirst(Object.keys(this.regions)).map((name) => this.rect(name, {
      onpointerenter: (event) => event.pointerType === "mouse" && this.onPoint(name),
      onpointerleave: (event) => event.pointerType === "mouse" && this.onPoint(null),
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

  // A label on a region's lower edge, or as near to that as the other labels allow.
  badge(layer, name, text, kind = "") {
    const [x, y, width, height] = this.regions[name].area;
    const size = kind ? BADGE.size + 2 : BADGE.size;
    const isLong = !kind && 0.56 * size * text.length > Math.max(width, 50);
    if (isLong) text = text.replace(" and ", "+").replace(/ ([a-z])[a-z]+/g, "$1"); // as in "600f+1 PP"
    const box = { width: 0.56 * size * text.length + 7, height: BADGE.height + size - BADGE.size };
    const whole = this.picture.viewBox.baseVal;
    box.x = Math.max(Math.min(x + (width - box.width) / 2, whole.x + whole.width - box.width), whole.x);
    const others = [...this.node.querySelectorAll(".badge rect")].map((node) => node.box);
    const isFree = (top) => others.every((other) =>
      Math.abs(other.y - top) >= box.height || other.x >= box.x + box.width || box.x >= other.x + other.width);
    const lowest = Math.min(y + height - (height < 32 ? 4 : box.height / 2 + 1), whole.y + whole.height - box.height);
    const tops = Array.from({ length: 8 }, (_, row) => lowest - (box.height + 1) * (height > 60 ? row : -row));
    box.y = [tops[0], ...(height > 60 ? [] : [y - box.height / 2]), ...tops].find(isFree) ?? lowest;
    const words = svg("text", { x: box.x + box.width / 2, y: box.y + box.height / 2 + 0.35 * size, "font-size": size }, text);
    this.layers[layer].append(svg("g", { class: `badge ${kind}` }, Object.assign(svg("rect", { ...box, rx: 7 }), { box }), words));
  }

  arrow(layer, from, to) {
    const [[x1, y1], [x2, y2]] = [this.centre(from), this.centre(to)];
    const head = `translate(${x2} ${y2}) rotate(${(Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI})`;
    this.layers[layer].append(svg("g", { class: "arrow" },
      svg("line", { x1, y1, x2, y2 }), svg("path", { d: "M6 0L-9 8V-8z", transform: head })));
  }

  // On a phone, scroll to a layer's marks: to all of them if they fit above the controls, or else to the first.
  reveal(layer) {
    const marks = [...this.layers[layer].children].map((node) => node.getBoundingClientRect());
    if (!PHONE.matches || !marks.length) return;
    const [top, bottom] = [".bar", ".controls"].map((name, index) => document.querySelector(name).getBoundingClientRect()[index ? "top" : "bottom"]);
    const [first, last] = [Math.min(...marks.map((box) => box.top)) - 12, Math.max(...marks.map((box) => box.bottom)) + 12];
    if (last - first <= bottom - top) scrollBy(0, first < top ? first - top : Math.max(last - bottom, 0));
    else if (!marks.some((box) => box.top > top && box.bottom < bottom)) scrollBy(0, first - top);
  }
}

// The game's own picture, and what is laid over its regions. It knows no game.

import { hasMoved } from "./device.js";
import { el, refill, svg } from "./dom.js";

// These two are also in table.css. They are asked anew, since in Firefox a kept answer lags behind a resize.
const isSideways = () => matchMedia("(max-height: 499px) and (orientation: landscape)").matches;
const isPhone = () => matchMedia("(max-width: 899px)").matches;

export class Board {
  // `onPoint` hears of each region that comes under the mouse and whether the mouse moved, and `onClick` of one that is not marked.
  constructor() {
    this.node = el("div", { class: "board", tabindex: -1 });
    this.regions = {};
    this.onPoint = this.onClick = () => {};
    this.layers = Object.fromEntries(["regions", "trace", "marks", "covers", "advice"].map((name) => [name, svg("g", { class: name })]));
  }

  // Which of the server's layouts suits the room that there is.
  get layout() {
    if (isSideways()) return "sideways";
    if (isPhone()) return "phone";
    const shape = this.node.clientWidth / this.node.clientHeight;
    return shape > 1.8 ? "wide" : shape > 1.42 ? "laptop" : "tall";
  }

  show(frame) {
    this.clear("trace", "covers", "marks", "advice");
    this.draw(frame);
  }

  // The same position in another layout. All that lies over a region moves with it.
  rearrange(frame) {
    const focused = document.activeElement;
    this.draw(frame);
    for (const node of this.node.querySelectorAll("[data-over]")) {
      if (this.has(node.dataset.over)) Object.entries(this.area(node.dataset.over)).forEach((side) => node.setAttribute(...side));
      else node.remove();
    }
    focused.focus({ preventScroll: true });
  }

  draw(frame) {
    this.regions = frame.regions;
    if (!frame.svg) return refill(this.node, el("pre", {}, frame.text));
    this.picture = new DOMParser().parseFromString(frame.svg, "image/svg+xml").documentElement;
    refill(this.layers.regions, this.largestFirst(Object.keys(this.regions)).map((name) => this.rect(name, {
      onpointerenter: (event) => event.pointerType === "mouse" && this.onPoint(name, hasMoved(event)),
      onclick: () => this.onClick(name),
      "data-region": name,
    })));
    this.picture.append(...Object.values(this.layers));
    refill(this.node, this.picture);
  }

  // The picture keeps its size, so that the page does not jump.
  empty() {
    this.regions = {};
    this.node.firstElementChild?.replaceChildren();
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

  area(name) {
    const [x, y, width, height] = this.regions[name].area;
    return { x, y, width, height };
  }

  rect(name, attributes) {
    return svg("rect", { ...this.area(name), rx: 4, ...attributes });
  }

  add(layer, name, attributes) {
    return this.layers[layer].appendChild(this.rect(name, { ...attributes, "data-over": name }));
  }

  // A piece as it would lie.
  cover(names, fill, layer = "covers") {
    names.forEach((name) => this.add(layer, name, { class: "cover", rx: 2, fill: fill || "white" }));
  }

  // On a phone, scroll to a layer's marks: to all of them if they fit in the room that there is, or else to the first.
  reveal(layer, nodes = this.layers[layer].children) {
    const marks = [...nodes].map((node) => node.getBoundingClientRect());
    if (!(isPhone() || isSideways()) || !marks.length) return;
    const edges = (name) => document.querySelector(name).getBoundingClientRect();
    const [scroller, top, bottom] = isSideways() ? [this.node, 0, innerHeight] : [window, edges(".bar").bottom, edges(".controls").top];
    const [first, last] = [Math.min(...marks.map((box) => box.top)) - 12, Math.max(...marks.map((box) => box.bottom)) + 12];
    if (last - first <= bottom - top) scroller.scrollBy(0, first < top ? first - top : Math.max(last - bottom, 0));
    else if (!marks.some((box) => box.top > top && box.bottom < bottom)) scroller.scrollBy(0, first - top);
  }
}

// What playing and reviewing have in common: the bar, the board, the controls beside it, the result and the story.

import { Board } from "./board.js";
import { el, field, refill, seatBadge, select } from "./dom.js";
import { showRules } from "./rules.js";

export class Table {
  constructor(root, signal, name, about) {
    this.about = about;
    this.board = new Board();
    this.board.onPoint = (region) => (region === null ? this.rest() : this.describe(region));
    this.rest = () => this.explain("", "Point at a piece or a card, or tap it, to have it explained.");
    for (const part of ["stage", "tools", "status", "question", "latest", "choices", "explanation", "advice", "result", "extras"]) {
      this[part] = el("div", { class: part });
    }
    this.status.setAttribute("role", "status");
    this.story = el("ol", { class: "story", tabindex: 0, "aria-label": "The story so far" });
    this.lines = [];
    new ResizeObserver(() => (this.story.scrollTop = this.story.scrollHeight)).observe(this.story);
    this.links = el("div", { class: "row" },
      el("button", { onclick: () => showRules(signal, `games/${name}/rules`) }, "Rules"),
      el("a", { class: "button", href: `/api/games/${name}/record`, download: true, title: "The record holds every secret" }, "Download"));
    document.title = `${about.title} · Florentine`;
    refill(root, el("div", { class: "table" },
      el("header", { class: "bar" },
        el("a", { href: "#", class: "home", title: "All games" }, el("img", { src: "/static/icon.svg", alt: "All games" })),
        el("div", { class: "heading" }, el("h1", {}, about.title), this.stage),
        this.tools),
      this.board.node,
      el("aside", {},
        el("section", { class: "controls card" }, this.status, this.question, this.latest, this.choices, this.advice, this.explanation),
        this.result, this.extras,
        el("section", { class: "past card" }, el("h2", {}, "The story so far"), this.story),
        this.links)));
  }

  // `since` is the count of moves after which the story is new to the viewer.
  show(frame, since = frame.at - 1) {
    this.board.show(frame);
    this.stage.textContent = frame.stage;
    this.question.textContent = frame.question;
    this.latest.textContent = frame.story.find(([at]) => at === frame.story.at(-1)[0])?.[2] ?? "";
    const stroke = this.about.seats[frame.story.at(-1)?.[1]]?.colour;
    frame.trace?.forEach((name) => this.board.add("trace", name, { stroke }));
    refill(this.result, frame.result && resultCard(frame.result, this.about.seats));
    this.tellStory(frame.story, since);
    this.rest();
  }

  // Take everything of one seat's off the page.
  empty() {
    this.board.empty();
    [this.question, this.latest, this.choices, this.explanation, this.advice, this.result].forEach((part) => refill(part));
    this.tellStory([], 0);
  }

  // Cover the board until somebody says who is looking.
  curtain(title, ...buttons) {
    refill(this.board.node, el("div", { class: "curtain card" },
      el("h2", {}, title), el("p", {}, "Each seat has secrets, so everyone else should look away."), buttons));
  }

  // A menu of whose eyes to see through. Null stands for all hands.
  seatMenu(seat, onChange) {
    const choices = [["", "all hands"], ...this.about.seats.map((_, each) => [each, `seat ${each}`])];
    return field("Show", select(choices, seat ?? "", { onchange: ({ target }) => onChange(target.value ? Number(target.value) : null) }));
  }

  say(seat, words) {
    refill(this.status, seat !== null && seatBadge(seat, this.about.seats), el("span", {}, words));
  }

  explain(title, text, warning) {
    refill(this.explanation, title && el("b", {}, `${title}: `), text, warning && el("em", {}, ` ${warning}`));
  }

  describe(name) {
    const { word, about, why_not: whyNot } = this.board.regions[name];
    if (about || whyNot) this.explain(word, about, whyNot);
    else this.rest();
  }

  tellStory(lines, since) {
    let kept = 0;
    while (kept < lines.length && lines[kept].join() === this.lines[kept]?.join()) kept += 1;
    [...this.story.children].slice(kept).forEach((item) => item.remove());
    this.story.append(...lines.slice(kept).map(([at, seat, words]) => {
      const item = el("li", { "data-at": at }, words);
      item.style.borderColor = this.about.seats[seat]?.colour ?? "";
      return item;
    }));
    this.lines = lines;
    lines.forEach(([at], index) => this.story.children[index].classList.toggle("new", at > since));
    this.story.scrollTop = this.story.scrollHeight;
  }
}

function resultCard(result, seats) {
  const cells = (numbers) => numbers.map((number, seat) => el("td", { class: result.winners.includes(seat) && "winner" }, number));
  return el("section", { class: "card" },
    el("h2", {}, result.headline),
    el("table", { class: "sheet" },
      el("thead", {}, el("tr", {}, el("td"), seats.map((_, seat) => el("th", { "aria-label": `Seat ${seat}` }, seatBadge(seat, seats))))),
      el("tbody", {}, result.sheet.map(([label, numbers]) => el("tr", {}, el("th", {}, label), cells(numbers)))),
      el("tfoot", {}, el("tr", {}, el("th", {}, "Score"), cells(result.scores)))),
    result.lines.map((line) => el("p", {}, line)));
}

// Call `redraw` when the window changes so much that another layout suits it.
export function onNewLayout(signal, board, redraw) {
  let layout = board.layout;
  addEventListener("resize", () => {
    if (layout !== (layout = board.layout)) redraw();
  }, { signal });
}

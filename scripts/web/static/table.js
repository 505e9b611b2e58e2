// What playing and reviewing have in common: the bar, the board, the controls beside it, the result and the story.

import { Board } from "./board.js";
import { usesFinger } from "./device.js";
import { bringIntoView, el, refill, seatBadge } from "./dom.js";
import { showRules } from "./rules.js";
import { botMenu } from "./seating.js";
import { Settings } from "./settings.js";
import { controlsChanged } from "./settling.js";
import { auctionCard, paydayCard, resultCard } from "./sheets.js";

export const LOOK_AWAY = "Each player has secrets, so everyone else should look away.";

export class Table {
  constructor(root, signal, name, about) {
    this.about = about;
    this.settings = new Settings(name);
    this.board = new Board();
    this.board.onPoint = this.board.onClick = (region) => this.describe(region);
    this.you = about.people.length === 1 ? about.people[0] : null; // several people go by their colours
    for (const part of ["stage", "tools", "status", "question", "latest", "choices", "explanation", "advice", "moments", "payday", "result", "extras"]) {
      this[part] = el("div", { class: part });
    }
    this.choices.tabIndex = -1;
    [this.status, this.moments, this.payday].forEach((part) => part.setAttribute("role", "status"));
    this.story = el("ol", { class: "story", tabindex: 0, "aria-label": "The story so far" });
    this.lines = [];
    new ResizeObserver(() => (this.story.scrollTop = this.story.scrollHeight)).observe(this.story);
    this.links = el("div", { class: "row" },
      el("button", { onclick: () => showRules(signal, `games/${name}/rules`) }, "Rules"),
      el("a", { class: "button", href: `api/games/${name}/record`, download: true, title: "The file holds every secret" }, "Download"));
    document.title = `${about.title} · Florentine`;
    refill(root, el("div", { class: "table" },
      el("header", { class: "bar" },
        el("a", { href: "#", class: "home", title: "All games" }, el("img", { src: "static/icon.svg", alt: "All games" })),
        el("div", { class: "heading" }, el("h1", {}, about.title), this.stage),
        this.tools),
      this.board.node,
      el("aside", {},
        el("section", { class: "controls card" }, this.status, this.question, this.latest, this.choices, this.advice, this.explanation, this.moments, this.payday),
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
    const stroke = this.about.seats[frame.last_mover]?.colour;
    frame.trace.forEach((name) => this.board.add("trace", name, { stroke }));
    refill(this.payday);
    refill(this.result, frame.result && resultCard(this, frame.result));
    this.tellStory(frame.story, since);
  }

  showAuctions(auctions) {
    refill(this.moments, auctions.map((auction) => auctionCard(this, auction)));
  }

  showPayday(payday) {
    refill(this.payday, paydayCard(this, payday));
  }

  // The menu of the bot that gives hints and advice.
  adviserMenu(onchange = () => {}) {
    const { ladder, adviser } = this.about;
    const chosen = this.settings.get("adviser");
    const menu = botMenu(this.about, ladder.some((bot) => bot.name === chosen) ? chosen : adviser, { onchange });
    menu.addEventListener("change", () => this.settings.set("adviser", menu.value));
    return menu;
  }

  // What a seat is called at the start of a sentence.
  who(seat) {
    return seat === this.you ? "You" : this.about.seats[seat].label;
  }

  // Take everything of one seat's off the page.
  empty() {
    this.board.empty();
    [this.question, this.latest, this.explanation, this.advice, this.result].forEach((part) => refill(part));
    this.tellStory([], 0);
  }

  // Cover the board. The buttons lie apart from it and take no focus, or a stray finger or key would press one.
  curtain(title, text, ...buttons) {
    this.empty();
    refill(this.board.node, el("div", { class: "curtain card" }, el("h2", {}, title), el("p", {}, text)));
    refill(this.stage);
    refill(this.choices, buttons);
    controlsChanged();
    this.choices.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  // Buttons for whose eyes to see through; in a menu, an arrow key would change them. Null stands for all hands.
  seatButtons(chosen, onChange) {
    const seats = [...this.about.seats.keys(), null];
    const press = (pressed) => buttons.forEach((button, index) => button.setAttribute("aria-pressed", seats[index] === pressed));
    const buttons = seats.map((seat) => el("button", {
      onclick: () => {
        press(seat);
        this.empty(); // now, since the new view may never come
        onChange(seat);
      },
    }, seat === null ? "Everyone" : this.who(seat)));
    press(chosen);
    return el("div", { class: "field eyes", role: "group", "aria-label": "Seen by" }, el("span", {}, "Seen by"), el("div", { class: "row" }, buttons));
  }

  say(seat, words, purse) {
    refill(this.status, seat !== null && seatBadge(seat, this.about.seats), el("span", {}, words), purse && el("span", { class: "purse" }, purse));
  }

  // Why a move is refused comes first.
  explain({ title, warning, text, more }) {
    refill(this.explanation,
      el("p", {}, title && el("b", {}, title, warning || text ? ": " : ""), warning && el("em", {}, `${warning} `), text),
      more && el("p", { class: "more" }, more));
  }

  describe(name) {
    const { title, about, why_not: warning } = this.board.regions[name];
    if (!about && !warning) return;
    this.explain({ title, warning, text: about });
    if (usesFinger()) bringIntoView(this.explanation);
  }

  rest() {
    this.explain({ text: "Point at anything on the board, or tap it, to have it explained." });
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

// Call `redraw` when the window changes so much that another layout suits it.
export function onNewLayout(signal, board, redraw) {
  let layout = board.layout;
  addEventListener("resize", () => {
    if (layout !== (layout = board.layout)) redraw();
  }, { signal });
}

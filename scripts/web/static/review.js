// Going through a game move by move, with a bot's view of each decision.

import { listAdvice, markAdvice } from "./advice.js";
import { Analysis } from "./analysis.js";
import { ask } from "./api.js";
import { usesKeyboard } from "./device.js";
import { el, field, onKeys, openDialog, refill, seatBadge } from "./dom.js";
import { chanceGraph } from "./graph.js";
import { sentence, waitingFor } from "./notices.js";
import { form, Seating } from "./seating.js";
import { LOOK_AWAY, onNewLayout, Table } from "./table.js";

const EVERYONE = "all"; // in the address, in place of a seat

export async function showReview(root, signal, name, at, eyes) {
  const about = await waitingFor("Opening the game", ask(signal, `games/${name}`));
  const table = new Table(root, signal, name, about);
  const review = new Review(table, signal, name, await firstViewer(table, eyes));
  await review.go(parseInt(at) || 0);
}

// The address keeps the seat through a reload. While several people still have secrets, the page asks each time.
function firstViewer(table, eyes) {
  const { people, seats, is_over: isOver, has_secrets: hasSecrets } = table.about;
  if (isOver || !hasSecrets || people.length < 2) return eyes === EVERYONE ? null : seats[parseInt(eyes)] ? parseInt(eyes) : table.you;
  table.say(null, "This game is still being played");
  return new Promise((choose) => table.curtain("Who is looking?", LOOK_AWAY, [...people, null].map((seat) =>
    el("button", { "data-once": true, onclick: () => choose(seat) }, seat === null ? "Show all hands" : table.who(seat)))));
}

class Review {
  constructor(table, signal, name, seat) {
    Object.assign(this, { table, signal, name, seat, about: table.about, at: 0 });
    this.addControls();
    onKeys(signal, {
      ArrowLeft: () => this.step(-1), ArrowRight: () => this.step(1), Home: () => this.go(0), End: () => this.go(Infinity),
      PageUp: () => this.jump(-1), PageDown: () => this.jump(1),
    });
    onNewLayout(signal, this.table.board, () => this.go(this.at, this.wantsPayday));
  }

  addControls() {
    const { table, about } = this;
    const button = (sign, label, onclick) => el("button", { "aria-label": label, title: label, onclick }, sign);
    this.slider = el("input", { type: "range", min: 0, value: 0, "aria-label": "Move", oninput: () => this.go(Number(this.slider.value)) });
    refill(table.choices, el("div", { class: "stepper" },
      button("«", "Previous decision", () => this.jump(-1)), button("‹", "Previous move", () => this.step(-1)),
      this.slider,
      button("›", "Next move", () => this.step(1)), button("»", "Next decision", () => this.jump(1))));
    const eyes = table.seatButtons(this.seat, (seat) => {
      this.seat = seat;
      this.keepAddress();
      this.forget();
      this.go(this.at, this.wantsPayday);
    });
    this.bot = table.adviserMenu(() => {
      if (!usesKeyboard()) this.bot.blur(); // so that the arrows go on stepping
      this.forget();
      this.go(this.at, this.wantsPayday);
    });
    [this.progress, this.graph, this.costs] = ["faint progress", "", ""].map((kind) => el("div", { class: kind }));
    refill(table.extras, el("section", { class: "card analysis" }, this.graph, this.costs, this.progress, eyes, field("Advice from", this.bot)));
    this.playOnButton = el("button", { class: "primary", disabled: true, onclick: () => this.playOn() }, "Play on from here");
    refill(table.tools, this.playOnButton);
    if (about.people.length && !about.is_over) table.links.append(el("a", { class: "button", href: `#play/${this.name}` }, "Back to the game"));
    table.story.addEventListener("click", (event) => event.target.dataset.at && this.go(Number(event.target.dataset.at)));
    table.board.node.closest(".table").classList.add("reviewing");
  }

  // A payday is a step of its own, between the move that ends a round and the position that follows.
  step(by) {
    const isAtPayday = this.frame?.at === this.at && this.frame.payday;
    if (isAtPayday && this.wantsPayday === by > 0) return this.go(this.at, by < 0);
    if (by > 0 && this.at === this.frame?.moves) return;
    return this.go(this.at + by, by > 0);
  }

  // To the next decision that the bot was asked about, or the one before.
  jump(by) {
    const decisions = this.analysis?.decisions ?? [];
    const next = by > 0 ? decisions.find(({ at }) => at > this.at) : decisions.findLast(({ at }) => at < this.at);
    return this.go(next?.at ?? by * Infinity);
  }

  // One request is out at a time, so dragging the slider asks only for where it has come to.
  async go(at, wantsPayday = false) {
    this.wantsPayday = wantsPayday;
    this.at = Math.max(0, Math.min(at, this.frame?.moves ?? 100000));
    this.isBehind = true;
    if (this.isAsking) return;
    this.isAsking = true;
    try {
      while (this.isBehind) {
        this.isBehind = false;
        const body = { at: this.at, seat: this.seat, layout: this.table.board.layout };
        const frame = await waitingFor("Replaying the game", ask(this.signal, `games/${this.name}/review`, body));
        if (body.seat === this.seat) this.show(frame);
      }
    } catch (error) {
      if (this.signal.aborted) return;
      refill(this.table.question, this.failure(error));
      this.table.say(null, "The review is held up");
    } finally {
      this.isAsking = false;
    }
  }

  failure(error) {
    return [sentence(error.message), " ", el("button", { class: "link", onclick: () => this.go(this.at, this.wantsPayday) }, "Try again")];
  }

  show(frame) {
    const { table } = this;
    this.frame = frame;
    this.at = Math.min(this.at, frame.moves);
    this.payday = this.wantsPayday && frame.payday;
    table.show(this.payday ? { ...frame, ...this.payday.frame } : frame);
    if (this.payday) table.showPayday(this.payday);
    table.rest();
    table.showAuctions(frame.auctions.filter(({ at }) => at === frame.at));
    table.say(this.payday ? null : frame.player, `${frame.at} of ${frame.moves} moves played`);
    this.slider.max = frame.moves;
    this.slider.value = this.at;
    this.playOnButton.disabled = frame.player === null;
    clearTimeout(this.addressTimer); // browsers limit how often the address may change
    this.addressTimer = setTimeout(() => this.signal.aborted || this.keepAddress(), 200);
    if (!this.analysis || this.analysis.error) this.analyse();
    this.showAdvice();
    table.board.reveal("advice");
  }

  keepAddress() {
    history.replaceState(null, "", `#review/${this.name}/${this.at}/${this.seat ?? EVERYONE}`);
  }

  // Drop what was found for another seat or another bot. The next frame starts a new analysis.
  forget() {
    this.analysis?.stop();
    this.analysis = this.shownCosts = null;
    this.table.board.clear("advice");
    [this.graph, this.costs, this.progress, this.table.advice].forEach((part) => refill(part));
  }

  analyse() {
    this.forget();
    const request = (path, body) => ask(this.signal, `games/${this.name}/${path}`, body);
    const end = this.about.is_over ? this.frame.moves : null;
    this.analysis = new Analysis(request, this.bot.value, this.seat, end, () => this.showAnalysis());
    this.showAnalysis();
    this.analysis.run();
  }

  showAnalysis() {
    const { analysis, about } = this;
    const { costliest } = analysis;
    const entry = (move) => el("li", {}, el("button", { class: "quiet", onclick: () => this.go(move.at) },
      seatBadge(move.seat, about.seats),
      el("span", {}, move.played, el("br"), "Better: ", el("b", {}, move.choice),
        el("small", {}, move.stage, move.repeats > 0 && `; the same advice ${move.repeats === 1 ? "once" : `${move.repeats} times`} more`)),
      el("b", { class: "cost" }, `−${move.cost.toFixed(move.cost < 3 ? 1 : 0)} ${about.unit}`)));
    refill(this.progress, analysis.error ? this.failure(analysis.error) : analysis.progress);
    // The list is made anew only when it changes, or a click on it could be lost.
    const shown = JSON.stringify([costliest, analysis.isDone && !costliest.length]);
    if (shown !== this.shownCosts) {
      refill(this.costs, (costliest.length > 0 || analysis.isDone) && [
        el("h2", {}, "The moves that cost most"),
        el("small", {}, costliest.length ? "About how much each took off the final lead, compared with the bot's move." : "No move was clearly worse than the bot's."),
        el("ol", { class: "costliest" }, costliest.map(entry)),
      ]);
    }
    this.shownCosts = shown;
    this.showAdvice();
  }

  showAdvice() {
    const { analysis, frame, table } = this;
    if (!analysis) return;
    const advice = !this.payday && analysis.decisions.find((decision) => decision.at === frame.at);
    table.board.clear("advice");
    if (advice) markAdvice(table.board, advice, frame.player);
    refill(table.advice, advice
      ? [el("b", {}, `Advice from ${this.bot.selectedOptions[0].text}`), listAdvice(advice)]
      : frame.player !== null && !this.payday && el("p", { class: "faint" }, "« and » go to the decisions that have advice and chances."));
    if (advice) analysis.addPoint(frame.at);
    const { points, rounds } = analysis;
    refill(this.graph, points.length > 0 && [
      el("h2", {}, "Chance of winning", el("small", {}, "if bots played on")),
      chanceGraph(table, { points, rounds, moves: frame.moves, at: frame.at }, (at) => this.go(at)),
    ]);
  }

  playOn() {
    const { about, frame } = this;
    const people = this.seat !== null ? [this.seat] : about.people.length ? about.people : [frame.player];
    const seating = new Seating(about, about.players, about.seats.map(({ name }, seat) => (people.includes(seat) ? null : name || about.rival)));
    const start = async () => {
      const { name } = await waitingFor("Seating the bots", ask(this.signal, `games/${this.name}/branch`, { at: frame.at, ...seating.value }));
      location.hash = `play/${name}/${frame.at}`;
    };
    openDialog(this.signal, `Play on after move ${frame.at}`,
      form("Start", start, el("p", {}, "This starts a new game from here, with the same deal. The game under review stays as it is."), seating.node));
  }
}

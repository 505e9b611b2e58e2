// Going through a game move by move, with a bot's view of each decision.

import { listAdvice, markAdvice, signed } from "./advice.js";
import { ask } from "./api.js";
import { el, field, onKeys, openDialog, refill, seatBadge, select } from "./dom.js";
import { valueGraph } from "./graph.js";
import { sentence, waitingFor } from "./notices.js";
import { form, Seating } from "./seating.js";
import { onNewLayout, Table } from "./table.js";

const DISAGREEMENTS = 6;

export async function showReview(root, signal, name, at) {
  const about = await waitingFor("Opening the game", ask(signal, `games/${name}`));
  const table = new Table(root, signal, name, about);
  const review = new Review(table, signal, name, await firstViewer(table, about));
  await review.go(parseInt(at) || 0);
  review.analyse();
}

// Of a game that is still being played, nobody's secrets are shown until somebody asks for them.
function firstViewer(table, { people, is_over: isOver, has_secrets: hasSecrets }) {
  if (isOver || !hasSecrets || !people.length) return null;
  if (people.length === 1) return people[0];
  table.say(null, "This game is still being played");
  return new Promise((choose) => table.curtain("Who is looking?",
    [...people, null].map((seat) => el("button", { onclick: () => choose(seat) }, seat === null ? "Show all hands" : `Seat ${seat}`))));
}

class Review {
  constructor(table, signal, name, seat) {
    Object.assign(this, { table, signal, name, seat, about: table.about, decisions: [], at: 0 });
    this.addControls();
    onKeys(signal, {
      ArrowLeft: () => this.step(-1), ArrowRight: () => this.step(1), Home: () => this.go(0), End: () => this.go(Infinity),
      PageUp: () => this.jump(-1), PageDown: () => this.jump(1),
    });
    onNewLayout(signal, this.table.board, () => this.go(this.at));
  }

  addControls() {
    const { table, about } = this;
    const button = (sign, label, onclick) => el("button", { "aria-label": label, title: label, onclick }, sign);
    this.slider = el("input", { type: "range", min: 0, value: 0, "aria-label": "Move", oninput: () => this.go(Number(this.slider.value)) });
    refill(table.choices, el("div", { class: "stepper" },
      button("«", "Previous decision", () => this.jump(-1)), button("‹", "Previous move", () => this.step(-1)),
      this.slider,
      button("›", "Next move", () => this.step(1)), button("»", "Next decision", () => this.jump(1))));
    const eyes = table.seatMenu(this.seat, (seat) => {
      this.seat = seat;
      this.analyse();
      this.go(this.at);
    });
    this.bot = select(about.bots.map((bot) => [bot, bot]), about.adviser, { onchange: () => this.analyse() });
    [this.progress, this.opinion, this.graph, this.disagreements] = ["faint", "opinion", "", ""].map((kind) => el("div", { class: kind }));
    refill(table.extras, el("section", { class: "card analysis" },
      el("div", { class: "seating" }, eyes, field("Ask", this.bot)),
      this.progress, this.opinion, this.graph, this.disagreements));
    this.playOnButton = el("button", { class: "primary", onclick: () => this.playOn() }, "Play on from here");
    refill(table.tools, this.playOnButton);
    if (about.people.length && !about.is_over) table.links.append(el("a", { class: "button", href: `#play/${this.name}` }, "Back to the game"));
    table.story.addEventListener("click", (event) => event.target.dataset.at && this.go(Number(event.target.dataset.at)));
    table.board.onClick = (region) => table.describe(region);
    table.board.node.closest(".table").classList.add("reviewing");
  }

  step(by) {
    return this.go(this.at + by);
  }

  // To the next decision that the bot was asked about, or the one before.
  jump(by) {
    const next = by > 0 ? this.decisions.find(({ at }) => at > this.at) : this.decisions.findLast(({ at }) => at < this.at);
    return this.go(next?.at ?? by * Infinity);
  }

  // One request is out at a time, so dragging the slider asks only for where it has come to.
  async go(at) {
    this.at = Math.max(0, Math.min(at, this.frame?.moves ?? 100000));
    this.isBehind = true;
    if (this.isAsking) return;
    this.isAsking = true;
    try {
      while (this.isBehind) {
        this.isBehind = false;
        const body = { at: this.at, seat: this.seat, layout: this.table.board.layout };
        this.show(await waitingFor("Replaying the game", ask(this.signal, `games/${this.name}/review`, body)));
      }
    } finally {
      this.isAsking = false;
    }
  }

  show(frame) {
    this.frame = frame;
    this.at = Math.min(this.at, frame.moves);
    this.table.show(frame);
    this.table.say(frame.player, `${frame.at} of ${frame.moves} moves played`);
    this.slider.max = frame.moves;
    this.slider.value = this.at;
    this.playOnButton.disabled = frame.player === null;
    clearTimeout(this.addressTimer); // browsers limit how often the address may change
    this.addressTimer = setTimeout(() => this.signal.aborted || history.replaceState(null, "", `#review/${this.name}/${frame.at}`), 200);
    this.showAdvice();
    this.table.board.reveal("advice");
  }

  async analyse() {
    const decisions = (this.decisions = []);
    const body = { bot: this.bot.value, seat: this.seat };
    this.progress.textContent = `Asking ${body.bot}… A bot's first use compiles it, which can take a minute.`;
    this.showAnalysis();
    try {
      for (let count = Infinity; decisions.length < count;) {
        const answer = await ask(this.signal, `games/${this.name}/analysis`, { ...body, start: decisions.length });
        if (decisions !== this.decisions) return;
        decisions.push(...answer.decisions);
        count = answer.count;
        const agreed = decisions.filter((decision) => decision.choice === decision.played).length;
        this.progress.textContent = decisions.length < count ? `Asking ${body.bot}: ${decisions.length} of ${count} decisions…`
          : `${body.bot} agrees with ${agreed} of ${count} decisions.`;
        this.showAnalysis();
      }
    } catch (error) {
      if (decisions === this.decisions) this.progress.textContent = sentence(error.message);
    }
  }

  showAnalysis() {
    const chance = (decision, name) => decision.likeliest.find((move) => move.name === name).chance ?? 0;
    const gap = (decision) => chance(decision, decision.choice) - chance(decision, decision.played);
    const all = this.decisions.filter((decision) => decision.choice !== decision.played);
    const isRanked = all.some((decision) => decision.likeliest[0].chance !== null);
    const shown = isRanked ? all.toSorted((one, other) => gap(other) - gap(one)).slice(0, DISAGREEMENTS) : all;
    refill(this.disagreements, shown.length > 0 && [
      el("h2", {}, isRanked ? "Where it disagrees most" : "Where it disagrees"),
      el("ol", { class: "disagreements" }, shown.map((decision) => el("li", {},
        el("button", { class: "quiet", onclick: () => this.go(decision.at) },
          seatBadge(decision.seat, this.about.seats),
          el("span", {}, el("b", {}, decision.choice), `, not ${decision.played}`),
          el("small", {}, `move ${decision.at + 1}`))))),
    ]);
    this.showAdvice();
  }

  showAdvice() {
    const { frame, table } = this;
    const advice = this.decisions.find((decision) => decision.at === frame.at);
    table.board.clear("advice");
    if (advice) markAdvice(table.board, advice, frame.player);
    refill(this.opinion, advice
      ? [el("h2", {}, `Seat ${advice.seat}'s decision`, advice.value !== null && el("small", {}, `value ${signed(advice.value)}`)), listAdvice(advice)]
      : el("p", { class: "faint" }, "The bot has nothing to say here. « and » go to the decisions that it was asked about."));
    const valued = this.decisions.filter((decision) => decision.value !== null);
    refill(this.graph, valued.length > 0 && [
      el("h2", {}, "Its value for the seat to move"),
      valueGraph(valued, frame.moves, frame.at, this.about.seats, (at) => this.go(at)),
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

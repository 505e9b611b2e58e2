// A game in progress. The page asks for one move after another at its own pace, until a person is to move.

import { listAdvice, markAdvice } from "./advice.js";
import { ask } from "./api.js";
import { Chooser, usesKeyboard } from "./chooser.js";
import { el, field, onKeys, refill, select } from "./dom.js";
import { hush, sentence, tell, waitingFor } from "./notices.js";
import { onNewLayout, Table } from "./table.js";

const PACES = [["1800", "slow"], ["900", "normal"], ["350", "fast"], ["0", "instant"]]; // milliseconds a move
const STRIDE = 25; // moves at a time, when watchers skip ahead

export async function showPlay(root, signal, name, at) {
  history.replaceState(null, "", `#play/${name}`); // a reload goes to the present
  const about = await waitingFor("Opening the game", ask(signal, `games/${name}`));
  await new Play(root, signal, name, about).start(at ? parseInt(at) : null);
}

class Play {
  constructor(root, signal, name, about) {
    Object.assign(this, { signal, name, about, table: new Table(root, signal, name, about) });
    this.seat = about.people.length === 1 ? about.people[0] : null; // whose eyes the page has
    this.seen = new Map(); // for each person, the count of moves at their last decision
    this.run = 0; // counts the requests that take over from the one before
    this.addControls();
    const { table } = this;
    const describe = table.rest;
    table.rest = () => (this.chooser ? this.chooser.rest() : describe());
    table.board.onClick = (region) => this.chooser?.click(region) || table.describe(region);
    table.board.onPoint = (region) => (region === null ? table.rest() : this.chooser?.slideTo(region) || table.describe(region));
    onKeys(signal, {
      h: () => this.hintButton.click(), u: () => this.undoButton.click(), s: () => this.skip(),
      r: () => this.chooser?.turn(), Escape: () => this.chooser?.back(),
    });
    onNewLayout(signal, table.board, () => this.frame && this.follow("view", { at: this.frame.at }));
  }

  addControls() {
    const { table, about } = this;
    const isWatching = !about.people.length;
    this.hintButton = el("button", { disabled: true, title: "H", onclick: () => this.hint() }, "Hint");
    this.undoButton = el("button", { disabled: true, title: "U", "data-once": true, onclick: () => this.undo() }, "Undo");
    this.pauseButton = el("button", { onclick: () => this.pause() }, "Pause");
    this.stepButton = el("button", { hidden: true, onclick: () => this.follow("view", { at: this.frame.at + 1 }) }, "Step");
    // It is not among the choices, where a click that came just too late would make a move.
    const skipping = isWatching ? "Skip to the end" : "Skip the rivals' moves";
    this.skipButton = el("button", { hidden: true, title: `${skipping} (S)`, onclick: () => this.skip() }, "Skip");
    refill(table.tools, isWatching ? [this.stepButton, this.pauseButton, this.skipButton] : [this.skipButton, this.hintButton, this.undoButton]);
    this.pace = select(PACES, localStorage.pace ?? "900", { onchange: () => (localStorage.pace = this.pace.value) });
    this.adviser = select(about.bots.map((bot) => [bot, bot]), about.adviser);
    const eyes = table.seatMenu(null, (seat) => {
      this.seat = seat;
      this.follow("view", { at: this.frame?.at });
    });
    table.links.append(el("a", { class: "button", href: `#review/${this.name}` }, "Review"));
    table.links.before(el("div", { class: "seating" },
      field("Pace", this.pace), isWatching ? eyes : field("Hints from", this.adviser)));
  }

  async start(at) {
    this.table.say(null, "Opening the game…");
    this.show(await waitingFor("The bots are thinking", this.request("view", { at })));
  }

  request(path, body) {
    return ask(this.signal, `games/${this.name}/${path}`, { seat: this.seat, layout: this.table.board.layout, ...body });
  }

  // Ask for a frame and show it, no sooner than `pause` from now, unless another request has taken over by then.
  async follow(path, body, { pause = 0, waiting = "Waiting for the server" } = {}) {
    const run = (this.run += 1);
    const answer = this.request(path, body);
    answer.catch(() => {}); // it is awaited below
    if (pause) await new Promise((resume) => setTimeout(resume, pause));
    try {
      const frame = await (run === this.run ? waitingFor(waiting, answer) : answer);
      if (run === this.run) this.show(frame);
    } catch (error) {
      if (run === this.run && !this.signal.aborted) this.recover(error, path);
    }
  }

  recover(error, path) {
    if (error.status === 409 || (error.status === 400 && path !== "view")) {
      tell(error.message);
      return this.follow("view", {});
    }
    this.stopChoosing();
    this.table.say(null, "The game is held up");
    this.table.question.textContent = sentence(error.message);
    refill(this.table.choices, el("button", { class: "primary", onclick: () => this.follow("view", {}) }, "Try again"));
  }

  stopChoosing() {
    this.chooser = null;
    this.hintButton.disabled = this.undoButton.disabled = true;
    this.table.board.clear("covers", "marks", "badges", "advice");
    refill(this.table.choices);
    refill(this.table.advice);
  }

  show(frame) {
    const { table } = this;
    const isNews = frame.story?.length !== this.frame?.story.length;
    this.stopChoosing();
    table.board.node.dataset.next = frame.next;
    this.hintButton.hidden = frame.next === "wait";
    this.skipButton.hidden = frame.next !== "wait";
    if (!frame.story) return this.handOver(frame.player ?? this.about.people[0]);
    this.frame = frame;
    table.show(frame, this.seen.get(this.seat));
    this.undoButton.disabled = !frame.can_undo;
    if (frame.undone) tell(`you took back ${frame.undone}`);
    if (frame.next === "wait") this.wait(frame, isNews);
    else if (frame.next === "turn") this.takeTurn(frame);
    else if (frame.next === "stop") this.finish(frame);
    else this.passOn(frame);
  }

  wait(frame, isNews) {
    const sitter = this.about.seats[frame.player].name;
    const isOwn = frame.player === this.seat && this.about.people.length > 0;
    const words = isOwn ? "You have no choice here" : `Seat ${frame.player} (${sitter}) is thinking`;
    this.table.say(frame.player, this.isPaused ? `Paused before seat ${frame.player}'s move` : `${words}…`);
    if (this.isPaused) return;
    const pace = this.isSkipping ? 0 : Number(this.pace.value);
    const next = pace ? frame.at + 1 : this.about.people.length ? null : frame.at + STRIDE;
    this.follow("view", { at: next }, { pause: isNews ? pace / (isOwn ? 2 : 1) : 0, waiting: words });
  }

  skip() {
    if (this.frame?.next !== "wait") return;
    if (this.about.people.length) return this.follow("view", {}, { waiting: "The bots are thinking" });
    if (this.isPaused) this.pause();
    this.isSkipping = true;
    this.wait(this.frame, false);
  }

  pause() {
    this.isPaused = !this.isPaused;
    this.isSkipping = false;
    this.stepButton.hidden = !this.isPaused;
    this.pauseButton.textContent = this.isPaused ? "Go on" : "Pause";
    this.run += 1;
    if (this.frame?.next === "wait") this.wait(this.frame, false);
  }

  takeTurn(frame) {
    this.table.say(frame.player, this.about.people.length > 1 ? `Seat ${frame.player}, your move` : "Your move");
    this.hintButton.disabled = false;
    this.chooser = new Chooser(this.table, frame, (moves) => this.change("move", { moves }));
  }

  change(path, body) {
    this.stopChoosing();
    this.table.board.node.dataset.next = "answer";
    this.seen.set(this.seat, path === "move" ? this.frame.at : Infinity);
    this.follow(path, { position: this.frame.position, ...body });
  }

  undo() {
    this.change("undo", {});
  }

  async hint() {
    const { chooser, frame, table } = this;
    const body = { seat: this.seat, position: frame.position, bot: this.adviser.value };
    let advice;
    try {
      advice = await waitingFor(`${body.bot} is thinking`, ask(this.signal, `games/${this.name}/hint`, body));
    } catch (error) {
      if (chooser === this.chooser && !this.signal.aborted) this.recover(error, "hint");
      return;
    }
    if (chooser !== this.chooser) return;
    const button = el("button", { "data-once": true, onclick: () => chooser.play(advice.moves) }, "Play it");
    refill(table.advice,
      el("div", { class: "row" }, el("span", {}, `${advice.bot} would play `, el("b", {}, advice.moves.join(", "))), button),
      advice.likeliest[0].chance !== null && listAdvice(advice));
    chooser.suggest(advice.moves);
    markAdvice(table.board, advice, frame.player);
    table.board.reveal("advice");
    if (usesKeyboard()) button.focus();
  }

  // Leave the last move on the screen for a moment, and then give the screen to the next person.
  passOn(frame) {
    const run = (this.run += 1);
    this.table.say(frame.player, `Seat ${frame.player} is next`);
    const pause = this.about.has_secrets ? Number(this.pace.value) : 0;
    setTimeout(() => run === this.run && !this.signal.aborted && this.handOver(frame.player), pause);
  }

  handOver(seat) {
    const takeSeat = () => {
      this.seat = seat;
      this.table.board.node.dataset.next = "answer";
      this.follow("view", {});
    };
    if (!this.about.has_secrets) return takeSeat();
    const last = this.frame?.can_undo && this.frame;
    this.frame = null;
    this.stopChoosing();
    this.table.empty();
    hush();
    this.table.say(seat, `Seat ${seat} is next`);
    const button = el("button", { class: "primary", "data-once": true, onclick: takeSeat }, `Show seat ${seat}`);
    const undo = () => this.follow("undo", { position: last.position });
    this.table.curtain(`Pass the screen to seat ${seat}`, button,
      last && el("button", { class: "quiet", "data-once": true, onclick: undo }, `Take back seat ${last.seat}'s move`));
    button.focus();
  }

  finish(frame) {
    const hasWon = this.about.people.length === 1 && frame.result.winners.includes(this.seat);
    this.table.say(null, hasWon ? "The game is over, and you win" : "The game is over");
    this.pauseButton.hidden = this.stepButton.hidden = true;
    refill(this.table.choices,
      el("a", { class: "button primary", "data-once": true, href: `#review/${this.name}` }, "Review the game"),
      el("a", { class: "button", "data-once": true, href: "#" }, "New game"));
    scrollTo(0, 0);
  }
}

// A game in progress. The page asks for one move after another at its own pace, until a person is to move.

import { listAdvice, markAdvice } from "./advice.js";
import { ask } from "./api.js";
import { Chooser } from "./chooser.js";
import { usesKeyboard } from "./device.js";
import { bringIntoView, el, field, listing, onKeys, openDialog, refill, select } from "./dom.js";
import { hush, sentence, tell, waitingFor } from "./notices.js";
import { controlsChanged } from "./settling.js";
import { LOOK_AWAY, onNewLayout, Table } from "./table.js";

const PACES = [["1800", "slow"], ["900", "normal"], ["350", "fast"], ["0", "instant"]]; // milliseconds a move
const STRIDE = 25; // moves at a time, when watchers skip ahead
const DWELLING = { auction: 2, payday: 5 }; // how many moves' time a moment gets

export async function showPlay(root, signal, name, at) {
  history.replaceState(null, "", `#play/${name}`); // a reload goes to the present
  const about = await waitingFor("Opening the game", ask(signal, `games/${name}`));
  await new Play(root, signal, name, about).start(at ? parseInt(at) : null);
}

class Play {
  constructor(root, signal, name, about) {
    Object.assign(this, { signal, name, about, table: new Table(root, signal, name, about) });
    this.isWatching = !about.people.length;
    this.isShared = about.people.length > 1 && about.has_secrets; // so what is for everyone stands behind a curtain
    const eyes = this.table.settings.get("eyes", null);
    this.seat = this.isWatching && about.seats[eyes] ? eyes : this.table.you; // whose eyes the page has
    this.seen = new Map(); // for each person, the count of moves at their last decision
    this.heard = Infinity; // the count of moves up to which auctions and paydays have been shown
    this.handedOver = null; // what is needed to take back the move of the person who has just given up the screen
    this.run = 0; // counts the requests that take over from the one before
    this.addControls();
    const { table } = this;
    table.board.onClick = (region) => this.chooser?.click(region) || table.describe(region);
    table.board.onPoint = (region, hasMoved) => this.chooser?.point(region) || (hasMoved && table.describe(region));
    onKeys(signal, {
      h: () => this.hintButton.click(), u: () => this.undoButton.click(), s: () => this.skip(),
      r: () => this.chooser?.turn(), Escape: () => this.chooser?.back(),
    });
    onNewLayout(signal, table.board, () => this.fitBoard());
  }

  addControls() {
    const { table, about, isWatching } = this;
    this.hintButton = el("button", { disabled: true, title: "H", onclick: () => this.hint() }, "Hint");
    this.undoButton = el("button", { disabled: true, title: "U", "data-once": true, onclick: () => this.undo() }, "Undo");
    this.pauseButton = el("button", { onclick: () => this.pause(!this.isPaused) });
    this.stepButton = el("button", { onclick: () => this.follow("view", { at: this.frame.at + 1 }) }, "Step");
    this.pause(isWatching && table.settings.get("paused", false));
    // It is not among the choices, where a click that came just too late would make a move.
    const skipping = isWatching ? "Skip to the end" : "Skip the rivals' moves";
    this.skipButton = el("button", { hidden: true, title: `${skipping} (S)`, onclick: () => this.skip() }, "Skip");
    refill(table.tools, isWatching ? [this.stepButton, this.pauseButton, this.skipButton] : [this.skipButton, this.hintButton, this.undoButton]);
    this.pace = select(PACES, localStorage.pace ?? "900", { onchange: () => (localStorage.pace = this.pace.value) });
    this.adviser = table.adviserMenu();
    const eyes = table.seatButtons(this.seat, (seat) => {
      table.settings.set("eyes", (this.seat = seat));
      table.rest();
      this.follow("view", { at: this.frame?.at });
    });
    table.links.append(el("a", { class: "button", href: `#review/${this.name}` }, "Review"));
    table.links.before(el("div", { class: "seating" }, field("Pace", this.pace), !isWatching && field("Hints from", this.adviser)));
    if (isWatching && about.has_secrets) table.links.before(eyes);
  }

  async start(at) {
    this.table.say(null, "Opening the game…");
    this.table.rest();
    this.show(await waitingFor("The bots are thinking", this.request("view", { at })));
  }

  async request(path, body) {
    const { layout } = this.table.board;
    return { layout, ...(await ask(this.signal, `games/${this.name}/${path}`, { seat: this.seat, layout, ...body })) };
  }

  // Ask for the present, or for an earlier payday that the people have not seen.
  catchUp(settings) {
    return this.follow("view", { heard: this.isWatching || this.heard === Infinity ? null : this.heard }, settings);
  }

  // Draw the position again for a window of another shape. A move that is half made stays as it is.
  async fitBoard() {
    const { frame, seat } = this;
    const { board } = this.table;
    if (!frame || frame.layout === board.layout) return;
    const fitted = await this.request("view", { at: frame.at });
    if (frame !== this.frame || seat !== this.seat || fitted.position !== frame.position) return;
    Object.assign(frame, fitted);
    board.rearrange(this.table.payday.hasChildNodes() ? frame.payday.frame : frame);
    this.chooser?.reveal();
    this.fitBoard(); // the window may have changed again
  }

  // Ask for a frame and show it, no sooner than `pause` from now, unless another request has taken over by then.
  async follow(path, body, { pause = 0, waiting = "Waiting for the server", then = (frame) => this.show(frame) } = {}) {
    const run = (this.run += 1);
    const answer = this.request(path, body);
    answer.catch(() => {}); // it is awaited below
    if (pause) await new Promise((resume) => setTimeout(resume, pause));
    try {
      const frame = await (run === this.run ? waitingFor(waiting, answer) : answer);
      if (run === this.run) then(frame);
    } catch (error) {
      if (run === this.run && !this.signal.aborted) this.recover(error, path);
    }
  }

  recover(error, path) {
    if (error.status === 409 || (error.status === 400 && path !== "view")) {
      tell(error.message);
      return this.catchUp();
    }
    this.stopChoosing();
    this.enter("answer");
    this.table.say(null, "The game is held up");
    this.table.question.textContent = sentence(error.message);
    refill(this.table.choices, el("button", { class: "primary", onclick: () => this.catchUp() }, "Try again"));
  }

  stopChoosing() {
    if (this.chooser) this.table.rest();
    this.chooser = null;
    this.hintButton.disabled = this.undoButton.disabled = true;
    this.table.board.clear("covers", "marks", "advice");
    refill(this.table.choices);
    refill(this.table.advice);
    refill(this.table.payday);
  }

  // Milliseconds a move.
  get beat() {
    return this.isSkipping ? 0 : Number(this.pace.value);
  }

  show(frame) {
    const { table } = this;
    const isNews = frame.story?.length !== this.frame?.story.length;
    this.stopChoosing();
    if (!frame.story) return this.handOver(frame.player);
    const isPayday = frame.payday && frame.at > this.heard && (!this.isWatching || this.beat > 0);
    const auctions = frame.auctions.filter(({ at }) => at > this.heard);
    this.heard = frame.at;
    if (auctions.length || isPayday) table.showAuctions(auctions);
    if (isPayday) return this.showPayday(frame);
    this.draw(frame);
    this.goOn(frame, auctions.length ? DWELLING.auction : Number(isNews));
  }

  draw(frame, shown = frame) {
    this.frame = frame;
    this.seat = frame.seat;
    this.table.show(shown, this.seen.get(this.seat));
    this.fitBoard();
  }

  // Name the state of the page, for its styles and its buttons.
  enter(state) {
    this.table.board.node.dataset.next = state;
    this.hintButton.hidden = state === "wait";
    this.skipButton.hidden = state !== "wait";
  }

  // `beats` is how many moves' time the frame stays on the screen, if nobody has to act on it.
  goOn(frame, beats) {
    this.enter(frame.next);
    this.undoButton.disabled = frame.next === "wait" || !(frame.can_undo || this.handedOver);
    if (frame.next === "wait") this.wait(frame, beats);
    else if (frame.next === "turn") this.takeTurn(frame);
    else if (frame.next === "stop") this.finish();
    else this.passOn(frame);
  }

  // A payday stands beside the board as it was paid, until the people have read it.
  showPayday(frame) {
    const { table } = this;
    const isOver = frame.next === "stop";
    if (this.isShared && !isOver) return this.showPaydayToAll(frame);
    this.draw(frame, { ...frame, ...frame.payday.frame });
    table.showPayday(frame.payday);
    if (this.isWatching && !isOver) return this.goOn(frame, DWELLING.payday);
    this.waitForReaders(() => this.show(frame));
  }

  // The board would show a hand. So would the bots' next moves, which the next person finds in the story.
  showPaydayToAll({ payday, seat }) {
    this.cover("Payday", "Everyone may look. The board is hidden, since each player has secrets.");
    this.table.showPayday(payday);
    const then = (frame) => (frame.next === "stop" ? this.show(frame) : this.passOn(frame));
    this.waitForReaders(() => this.follow("view", { seat }, { then, waiting: "The bots are thinking" }));
  }

  waitForReaders(goOn) {
    const onclick = () => {
      this.stopChoosing();
      this.table.showAuctions([]);
      goOn();
    };
    const button = el("button", { class: "primary", "data-once": true, onclick }, "Go on");
    this.lastPick = null;
    this.enter("payday");
    refill(this.table.choices, button);
    controlsChanged();
    bringIntoView(button);
    if (usesKeyboard()) button.focus();
  }

  wait(frame, beats) {
    const isOwn = frame.player === this.seat && !this.isWatching;
    const { label } = this.about.seats[frame.player];
    const words = isOwn ? "You have no choice here" : `${label} is thinking`;
    this.table.say(frame.player, this.isPaused ? `Paused before ${label}'s move` : `${words}…`);
    if (this.isPaused) return;
    const settings = { pause: this.beat * (isOwn && beats === 1 ? 0.5 : beats), waiting: words };
    if (this.beat || this.isWatching) this.follow("view", { at: frame.at + (this.beat ? 1 : STRIDE) }, settings);
    else this.catchUp(settings);
  }

  skip() {
    if (this.skipButton.hidden) return;
    if (!this.isWatching) return this.catchUp({ waiting: "The bots are thinking" });
    if (this.isPaused) this.pause(false);
    this.isSkipping = true;
    this.wait(this.frame, 0);
  }

  pause(isPaused) {
    this.table.settings.set("paused", (this.isPaused = isPaused));
    this.isSkipping = false;
    this.stepButton.hidden = !this.isPaused;
    this.pauseButton.textContent = this.isPaused ? "Go on" : "Pause";
    this.run += 1;
    if (this.frame?.next === "wait") this.wait(this.frame, 0);
  }

  takeTurn(frame) {
    this.table.say(frame.player, this.table.you === null ? `${this.table.who(frame.player)}, your move` : "Your move", frame.purse);
    this.hintButton.disabled = false;
    this.chooser = new Chooser(this.table, frame, (moves) => this.move(moves), this.lastPick);
  }

  move(moves) {
    this.seen.set(this.seat, this.frame.at);
    this.lastPick = document.activeElement.dataset.pick;
    this.change("move", { position: this.frame.position, moves });
  }

  change(path, body, settings) {
    this.stopChoosing();
    this.handedOver = null;
    this.table.showAuctions([]);
    this.enter("answer");
    this.follow(path, body, settings);
  }

  // One's own last move is taken back at once. Anything that touches another person's is put to the table first.
  undo() {
    const { frame, table } = this;
    const own = frame?.can_undo && frame;
    const ways = [this.handedOver?.seat !== own?.seat && this.handedOver, own].filter(Boolean);
    if (ways[0] === own && !own.undo.others.length) return this.takeBack(own);
    const button = (way) => {
      const others = listing(way.undo.others.map((seat) => table.who(seat)));
      const onclick = () => {
        dialog.close();
        this.takeBack(way);
      };
      return el("button", { "data-once": true, onclick }, `Take back ${table.who(way.seat)}'s last move${others && `, and all that ${others} played since`}`);
    };
    if (this.isShared && frame && frame.next !== "stop") this.handOver(frame.player);
    const dialog = openDialog(this.signal, "Take back which moves?", el("div", { class: "ways" }, ways.map(button)));
  }

  // A move that is not the viewer's goes back to its owner behind the curtain, and is not named.
  takeBack({ seat, position, undo }) {
    const isOwn = this.frame?.seat === seat;
    const then = (frame) => {
      const others = listing(undo.others.map((other) => this.table.who(other)));
      this.heard = frame.at;
      if (isOwn) this.show(frame);
      else this.handOver(seat);
      tell(`taken back: ${isOwn ? undo.label : `${this.table.who(seat)}'s last move`}${others && `, and all that ${others} played since`}`);
    };
    this.seen.set(seat, Infinity);
    this.change("undo", { seat, position }, { then });
  }

  async hint() {
    const { chooser, frame, table } = this;
    const body = { seat: this.seat, position: frame.position, bot: this.adviser.value };
    const title = this.adviser.selectedOptions[0].text;
    let advice;
    try {
      advice = await waitingFor(`${title} is thinking`, ask(this.signal, `games/${this.name}/hint`, body));
    } catch (error) {
      if (chooser === this.chooser && !this.signal.aborted) this.recover(error, "hint");
      return;
    }
    if (chooser !== this.chooser) return;
    const button = el("button", { "data-once": true, onclick: () => chooser.play(advice.moves) }, "Play it");
    refill(table.advice,
      el("div", { class: "row" }, el("span", {}, `Hint from ${title}: `, el("b", {}, chooser.suggest(advice.moves))), button),
      advice.likeliest[0].chance !== null && !chooser.spots.length && listAdvice(advice));
    if (!chooser.spots.length) markAdvice(table.board, advice, frame.player); // a piece is shown lying in its place
    table.board.reveal(chooser.spots.length ? "covers" : "advice");
    if (usesKeyboard()) button.focus();
  }

  // Give the screen to the next person, and keep what it takes to undo the last one's move.
  passOn({ seat, player, position, undo, can_undo: canUndo }) {
    this.handedOver = canUndo ? { seat, position, undo: { others: undo.others } } : null;
    this.handOver(player);
  }

  handOver(seat) {
    const takeSeat = () => {
      this.seat = seat;
      this.stopChoosing();
      this.enter("answer");
      this.catchUp();
    };
    if (!this.isShared) return takeSeat();
    const name = this.table.who(seat);
    const last = this.handedOver && this.table.who(this.handedOver.seat);
    this.cover(`Pass the screen to ${name}`, LOOK_AWAY,
      el("button", { class: "primary", "data-once": true, onclick: takeSeat }, `Show ${name}'s hand`),
      last && el("button", { class: "quiet", "data-once": true, onclick: () => this.undo() }, `Take back ${last}'s move…`));
    this.enter("hand over");
    this.table.say(seat, `${name} is next`);
    this.undoButton.disabled = !this.handedOver;
  }

  // Take all that is one seat's off the screen. Whatever is asked for next holds no secret.
  cover(title, text, ...buttons) {
    this.frame = this.seat = this.lastPick = null;
    this.stopChoosing();
    hush();
    this.table.curtain(title, text, ...buttons);
  }

  finish() {
    this.table.say(null, "The game is over");
    this.pauseButton.hidden = this.stepButton.hidden = true;
    refill(this.table.choices,
      el("a", { class: "button primary", "data-once": true, href: `#review/${this.name}` }, "Review the game"),
      el("a", { class: "button", "data-once": true, href: "#" }, "New game"));
    controlsChanged();
    this.table.result.scrollIntoView();
  }
}

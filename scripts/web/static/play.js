// A game in progress. The page asks for one move after another at its own pace, until a person is to move.

import { listAdvice, markAdvice } from "./advice.js";
import { ask } from "./api.js";
import { Chooser } from "./chooser.js";
import { usesKeyboard } from "./device.js";
import { bringIntoView, el, field, listing, onKeys, openDialog, refill, select } from "./dom.js";
import { hush, sentence, tell, waitingFor } from "./notices.js";
import { botMenu } from "./seating.js";
import { onNewLayout, Table } from "./table.js";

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
    this.seat = this.table.you; // whose eyes the page has
    this.seen = new Map(); // for each person, the count of moves at their last decision
    this.heard = Infinity; // the count of moves up to which the moments have been shown
    this.handedOver = null; // what is needed to take back the move of the person who has just given up the screen
    this.run = 0; // counts the requests that take over from the one before
    this.addControls();
    const { table } = this;
    table.board.onClick = (region) => this.chooser?.click(region) || table.describe(region);
    table.board.onPoint = (region) => this.chooser?.point(region) || table.describe(region);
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
    this.adviser = botMenu(about, about.adviser);
    const eyes = table.seatButtons(null, (seat) => {
      this.seat = seat;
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

  request(path, body) {
    return ask(this.signal, `games/${this.name}/${path}`, { seat: this.seat, layout: this.table.board.layout, ...body });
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
      return this.follow("view", {});
    }
    this.stopChoosing();
    this.table.say(null, "The game is held up");
    this.table.question.textContent = sentence(error.message);
    refill(this.table.choices, el("button", { class: "primary", onclick: () => this.follow("view", {}) }, "Try again"));
  }

  stopChoosing() {
    if (this.chooser) this.table.rest();
    this.chooser = null;
    this.hintButton.disabled = this.undoButton.disabled = true;
    this.table.board.clear("covers", "marks", "advice");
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
    const moments = frame.moments.filter(({ at }) => at > this.heard);
    const payday = moments.findLast(({ kind }) => kind === "payday");
    this.heard = frame.at;
    // The last two, and all of the move that brought a payday.
    if (moments.length) table.showMoments(moments.filter(({ at }, index) => at === payday?.at || index >= moments.length - 2));
    const mustWait = payday && Number(this.pace.value) > 0 && this.about.people.length > 0 && frame.next !== "stop";
    if (mustWait) this.dwell(frame);
    else this.goOn(frame, DWELLING[(payday ?? moments[0])?.kind] ?? Number(isNews));
  }

  // `beats` is how many moves' time the frame stays on the screen, if nobody has to act on it.
  goOn(frame, beats) {
    this.table.board.node.dataset.next = frame.next;
    this.undoButton.disabled = frame.next === "wait" || !(frame.can_undo || this.handedOver);
    if (frame.next === "wait") this.wait(frame, beats);
    else if (frame.next === "turn") this.takeTurn(frame);
    else if (frame.next === "stop") this.finish();
    else this.passOn(frame, beats);
  }

  // A payday stays until the people have read it.
  dwell(frame) {
    const onclick = () => {
      this.table.showMoments([]);
      refill(this.table.choices);
      this.goOn(frame, 0);
    };
    const button = el("button", { class: "primary", "data-once": true, onclick }, "Go on");
    this.table.board.node.dataset.next = "payday";
    this.table.say(null, "Payday");
    refill(this.table.choices, button);
    bringIntoView(button);
    if (usesKeyboard()) button.focus();
  }

  wait(frame, beats) {
    const isOwn = frame.player === this.seat && this.about.people.length > 0;
    const { label } = this.about.seats[frame.player];
    const words = isOwn ? "You have no choice here" : `${label} is thinking`;
    this.table.say(frame.player, this.isPaused ? `Paused before ${label}'s move` : `${words}…`);
    if (this.isPaused) return;
    const pace = this.isSkipping ? 0 : Number(this.pace.value);
    const next = pace ? frame.at + 1 : this.about.people.length ? null : frame.at + STRIDE;
    this.follow("view", { at: next }, { pause: pace * (isOwn && beats === 1 ? 0.5 : beats), waiting: words });
  }

  skip() {
    if (this.frame?.next !== "wait") return;
    if (this.about.people.length) return this.follow("view", {}, { waiting: "The bots are thinking" });
    if (this.isPaused) this.pause();
    this.isSkipping = true;
    this.wait(this.frame, 0);
  }

  pause() {
    this.isPaused = !this.isPaused;
    this.isSkipping = false;
    this.stepButton.hidden = !this.isPaused;
    this.pauseButton.textContent = this.isPaused ? "Go on" : "Pause";
    this.run += 1;
    if (this.frame?.next === "wait") this.wait(this.frame, 0);
  }

  takeTurn(frame) {
    this.table.say(frame.player, this.table.you === null ? `${this.table.who(frame.player)}, your move` : "Your move", frame.purse);
    this.hintButton.disabled = false;
    this.chooser = new Chooser(this.table, frame, (moves) => this.move(moves));
  }

  move(moves) {
    this.seen.set(this.seat, this.frame.at);
    this.change("move", { position: this.frame.position, moves });
  }

  change(path, body, settings) {
    this.stopChoosing();
    this.handedOver = null;
    this.table.showMoments([]);
    this.table.board.node.dataset.next = "answer";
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

  // Leave the last move on the screen for a moment, and then give the screen to the next person.
  passOn(frame, beats) {
    const run = (this.run += 1);
    const { seat, position, undo } = frame;
    this.handedOver = frame.can_undo ? { seat, position, undo: { others: undo.others } } : null;
    this.table.say(frame.player, `${this.table.who(frame.player)} is next`);
    const pause = this.about.has_secrets ? Number(this.pace.value) * Math.max(beats, 1) : 0;
    setTimeout(() => run === this.run && !this.signal.aborted && this.handOver(frame.player), pause);
  }

  handOver(seat) {
    const takeSeat = () => {
      this.seat = seat;
      this.table.board.node.dataset.next = "answer";
      this.follow("view", {});
    };
    if (!this.about.has_secrets) return takeSeat();
    const name = this.table.who(seat);
    this.frame = this.seat = null; // whatever is asked for now holds no secret
    this.stopChoosing();
    this.table.empty();
    hush();
    this.table.board.node.dataset.next = "hand over";
    this.table.say(seat, `${name} is next`);
    this.undoButton.disabled = !this.handedOver;
    const last = this.handedOver && this.table.who(this.handedOver.seat);
    this.table.curtain(`Pass the screen to ${name}`,
      el("button", { class: "primary", "data-once": true, onclick: takeSeat }, `Show ${name}'s hand`),
      last && el("button", { class: "quiet", "data-once": true, onclick: () => this.undo() }, `Take back ${last}'s move…`));
  }

  finish() {
    this.table.say(null, "The game is over");
    this.pauseButton.hidden = this.stepButton.hidden = true;
    refill(this.table.choices,
      el("a", { class: "button primary", "data-once": true, href: `#review/${this.name}` }, "Review the game"),
      el("a", { class: "button", "data-once": true, href: "#" }, "New game"));
    this.table.result.scrollIntoView();
  }
}

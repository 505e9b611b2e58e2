// What a review finds out, one request after another: a bot's advice, the chances of winning, and what moves cost.

const POINTS = 24; // on the graph, besides its end
const MOST_COSTLY = 5;

const move = (decision, name) => decision.likeliest.find((each) => each.name === name);

export class Analysis {
  // `ask(path, body)` asks about the game. `onNews` is called after each answer, until `stop`.
  constructor(ask, bot, seat, onNews) {
    Object.assign(this, { ask, bot, seat, onNews, decisions: [], points: [], costs: [], progress: "Asking the bot…" });
  }

  stop() {
    this.isStopped = true;
  }

  // `end` is the count of moves of a finished game, or null.
  async run(end) {
    for await (const progress of this.steps(end)) {
      if (this.isStopped) return;
      this.progress = progress;
      this.onNews();
    }
  }

  async *steps(end) {
    const { decisions } = this;
    for (let count = Infinity; decisions.length < count;) {
      const answer = await this.ask("analysis", { bot: this.bot, seat: this.seat, start: decisions.length });
      decisions.push(...answer.decisions);
      count = answer.count;
      yield `Asking the bot: ${decisions.length} of ${count} decisions…`;
    }
    // Only at the chosen seat's own decisions are the chances as that seat knew them.
    const stride = Math.ceil(decisions.length / POINTS);
    const places = decisions.filter((_, index) => index % stride === 0).map(({ at }) => at);
    for (const at of end === null ? places : [...places, end]) {
      this.points.push({ at, ...(await this.ask("chances", { at })) });
      yield "Working out the chances…";
    }
    const doubt = (decision) => move(decision, decision.choice).chance - move(decision, decision.played).chance;
    const disputed = decisions.filter(({ choice, played }) => choice !== played).toSorted((one, other) => doubt(other) - doubt(one));
    for (const [index, decision] of disputed.entries()) {
      const { cost } = await this.ask("cost", { at: decision.at, played: decision.played, advised: decision.choice });
      if (cost !== null) this.costs.push({ ...decision, cost });
      yield `Weighing the moves that the bot would not play: ${index + 1} of ${disputed.length}…`;
    }
    this.isDone = true;
    yield `The bot agrees with ${decisions.length - disputed.length} of ${decisions.length} decisions.`;
  }

  // Where each round begins, from stages such as "Round 3 of 7: auctions".
  get rounds() {
    const starts = this.decisions.map(({ at, stage }) => ({ at, ...stage.match(/(?<word>\w+) (?<number>\d+)/)?.groups }));
    return starts.filter(({ number }, index) => number !== starts[index - 1]?.number);
  }

  // The moves that cost most. Advice that a seat is given several times is listed once, where it mattered most.
  get costliest() {
    const sorted = this.costs.toSorted((one, other) => other.cost - one.cost);
    const groups = Map.groupBy(sorted, (decision) => `${decision.seat} ${move(decision, decision.choice).label}`);
    return [...groups.values()].slice(0, MOST_COSTLY).map(([worst, ...others]) =>
      ({ ...worst, played: move(worst, worst.played).label, choice: move(worst, worst.choice).label, repeats: others.length }));
  }
}

// What a review finds out, one request after another: a bot's advice, the chances of winning, and what moves cost.

const POINTS = 24; // on the graph, besides its end
const MOST_COSTLY = 5;

const move = (decision, name) => decision.likeliest.find((each) => each.name === name);

export class Analysis {
  // `ask(path, body)` asks about the game. `end` is the count of moves of a finished game, or null.
  // `onNews` is called after each answer or `error`, until `stop`.
  constructor(ask, bot, seat, end, onNews) {
    Object.assign(this, { ask, bot, seat, end, onNews, decisions: [], points: [], costs: [], progress: "Asking the bot…" });
  }

  stop() {
    this.isStopped = true;
    this.onNews = () => {};
  }

  fail(error) {
    this.error = error;
    this.onNews();
    this.stop();
  }

  async run() {
    try {
      for await (const progress of this.steps()) {
        if (this.isStopped) return;
        this.progress = progress;
        this.onNews();
      }
    } catch (error) {
      this.fail(error);
    }
  }

  hasPoint(at) {
    return this.points.some((point) => point.at === at);
  }

  async askChances(at) {
    const { chances } = await this.ask("chances", { at });
    this.points = [...this.points.filter((point) => point.at !== at), { at, chances }].toSorted((one, other) => one.at - other.at);
  }

  // Work out the chances at a decision that lies between the graph's points. Only one is asked for at a time.
  async addPoint(at) {
    if (this.isStopped || this.isAdding || this.hasPoint(at)) return;
    this.isAdding = true;
    await this.askChances(at).catch((error) => this.fail(error));
    this.isAdding = false;
    this.onNews();
  }

  async *steps() {
    const { decisions, end } = this;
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
      if (!this.hasPoint(at)) await this.askChances(at);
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

// The first page: starting a game, the games that are kept, and opening a record.

import { ask } from "./api.js";
import { el, field, openDialog, refill, select } from "./dom.js";
import { tell, waitingFor } from "./notices.js";
import { showRules } from "./rules.js";
import { form, Seating } from "./seating.js";

export async function showLobby(root, signal) {
  const { kinds, games, limits } = await waitingFor("Listing the games", ask(signal, "lobby"));
  document.title = "Florentine";
  refill(root, el("main", { class: "lobby" },
    el("header", {},
      el("img", { src: "/static/icon.svg", alt: "" }),
      el("div", {}, el("h1", {}, "Florentine"), el("p", {}, "Play against bots, watch them, and see why they move."))),
    newGame(signal, kinds),
    el("div", { class: "column" }, keptGames(signal, games, limits, () => showLobby(root, signal)), upload(signal, limits))));
}

function newGame(signal, kinds) {
  const details = el("div");
  const choose = (kind) => refill(details, settings(signal, kind));
  const tiles = kinds.map((kind, index) => el("label", { class: "kind" },
    el("input", { type: "radio", name: "kind", checked: index === 0, onchange: () => choose(kind) }),
    el("strong", {}, kind.title),
    el("small", {}, `${[...new Set([kind.player_counts[0], kind.player_counts.at(-1)])].join(" to ")} players`)));
  choose(kinds[0]);
  return el("section", { class: "card" }, el("h2", {}, "New game"), el("div", { class: "kinds" }, tiles), details);
}

function settings(signal, kind) {
  const seating = new Seating(kind, kind.players, [null]);
  const players = select(kind.player_counts.map((count) => [count, String(count)]), kind.players, {
    onchange: () => seating.resize(Number(players.value)),
  });
  const seed = el("input", { inputmode: "numeric", pattern: "\\s*[0-9]{1,19}\\s*", placeholder: "a new deal", title: "A whole number" });
  const boxes = Object.keys(kind.options).map((name) => el("input", { type: "checkbox", value: name }));
  const start = async () => {
    const options = boxes.filter((box) => box.checked).map((box) => box.value);
    let body = JSON.stringify({ game: kind.game, players: Number(players.value), options, ...seating.value });
    if (seed.value) body = `{"seed": ${BigInt(seed.value)}, ${body.slice(1)}`; // a Number would round a long seed
    const { name } = await waitingFor(`Dealing ${kind.title}`, ask(signal, "games", body));
    location.hash = `play/${name}/0`;
  };
  return form("Start", start,
    el("p", {}, kind.goal, " ", el("button", { type: "button", class: "link", onclick: () => showRules(signal, `rules/${kind.game}`) }, "Read the rules")),
    el("div", { class: "seating" }, field("Players", players), field("Seed", seed)),
    seating.node,
    boxes.map((box) => el("label", { class: "option" }, box, el("span", {}, el("b", {}, box.value), `: ${kind.options[box.value]}`))),
    el("p", { class: "faint" }, "Several people can share this screen. With no person, you watch the bots. ", kind.caveat));
}

function keptGames(signal, games, limits, refresh) {
  return el("section", { class: "card" },
    el("h2", {}, "Your games"),
    games.length ? el("ul", { class: "games" }, games.map((game) => keptGame(signal, game, refresh)))
      : el("p", { class: "faint" }, "Every game that you start is kept here, after each move."),
    games.length > 0 && el("p", { class: "faint" }, `${games.length} of at most ${limits.games} games.`));
}

function keptGame(signal, game, refresh) {
  const people = game.people?.length;
  const sitters = [people > 0 && (people === 1 ? "a person" : `${people} people`), ...new Set(game.bots)].filter(Boolean);
  const time = new Date(1000 * game.changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const remove = () => {
    const confirm = async () => {
      await ask(signal, `games/${game.name}/delete`, {});
      dialog.close();
      await refresh();
    };
    const dialog = openDialog(signal, "Delete this game?",
      form("Delete it", confirm, el("p", {}, `The file ${game.name}.json, a game of ${game.title}, will be gone for good.`)));
  };
  return el("li", {},
    el("div", {},
      el("strong", {}, game.title), " ", el("span", { class: "pill" }, game.is_over ? "finished" : "in progress"),
      el("small", {}, [`${game.players} seats`, sitters.join(", "), time].filter(Boolean).join(" · "))),
    el("div", { class: "row" },
      game.people && !game.is_over && el("a", { class: "button primary", href: `#play/${game.name}` }, "Continue"),
      el("a", { class: "button", href: `#review/${game.name}` }, "Review"),
      el("a", { class: "button", href: `/api/games/${game.name}/record`, download: true }, "Download"),
      el("button", { class: "quiet", onclick: remove }, "Delete")));
}

function upload(signal, limits) {
  const limit = `${limits.upload_bytes / 2 ** 20} MiB`;
  const chooser = el("input", { type: "file", required: true });
  const index = el("input", { type: "number", min: 0, max: limits.index, placeholder: "0" });
  const open = async () => {
    const [file] = chooser.files;
    if (file.size > limits.upload_bytes) return tell(`that file is over the limit of ${limit}`);
    const query = new URLSearchParams({ suffix: file.name.match(/\.\w+$/)?.[0] ?? "", ...(index.value && { index: index.value }) });
    const opened = await waitingFor("Checking the record", ask(signal, `uploads?${query}`, file));
    if (opened.has_more) tell("that file holds several games, and this is the first");
    location.hash = `${opened.is_live ? "play" : "review"}/${opened.name}`;
  };
  return el("section", { class: "card" },
    el("h2", {}, "Open a record"),
    form("Open", open, el("div", { class: "upload" }, field(`A file of up to ${limit}`, chooser), field("Which game", index))));
}

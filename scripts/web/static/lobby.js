// The first page: starting a game, the games that are kept, and opening a record.

import { ask } from "./api.js";
import { el, field, listing, openDialog, refill, seatBadge, select } from "./dom.js";
import { sentence, tell, waitingFor } from "./notices.js";
import { showRules } from "./rules.js";
import { form, Seating } from "./seating.js";

export async function showLobby(root, signal) {
  const { kinds, games, unreadable, limits } = await waitingFor("Listing the games", ask(signal, "lobby"));
  document.title = "Florentine";
  refill(root, el("main", { class: "lobby" },
    el("header", {},
      el("img", { src: "static/icon.svg", alt: "" }),
      el("div", {}, el("h1", {}, "Florentine"), el("p", {}, "Play against bots, watch them, and see why they move."))),
    newGame(signal, kinds),
    el("div", { class: "column" }, keptGames(signal, games, limits, () => showLobby(root, signal)), unreadableFiles(unreadable), upload(signal, limits))));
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
    el("p", {}, kind.goal, " ", el("button", { type: "button", class: "link", onclick: () => showRules(signal, `rules/${kind.game}`) }, "How to play")),
    field("Players", players),
    seating.node,
    el("p", { class: "faint" }, "Several people can share this screen. With no person, you watch the bots."),
    boxes.map((box) => el("label", { class: "option" }, box, el("span", {}, kind.options[box.value]))),
    el("details", {}, el("summary", {}, "Advanced"), field("Seed: the same number deals the same game", seed)),
    kind.caveat && el("p", { class: "faint" }, kind.caveat));
}

function keptGames(signal, games, limits, refresh) {
  return el("section", { class: "card" },
    el("h2", {}, "Your games"),
    games.length ? el("ul", { class: "games" }, games.map((game) => keptGame(signal, game, refresh)))
      : el("p", { class: "faint" }, "Every game that you start is kept here, after each move."),
    games.length > 0 && el("p", { class: "faint" }, `${games.length} of at most ${limits.games} games.`));
}

// How a game stands, so that it can be told from the others.
function standing(game) {
  const who = (seat) => (game.people?.length === 1 && game.people[0] === seat ? "You" : game.seats[seat].label);
  const winners = listing(game.winners.map(who));
  const state = game.is_over ? `${winners} ${game.winners.length > 1 ? "shared the win" : "won"}` : game.stage || "In progress";
  const time = new Date(1000 * game.changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const sitter = (seat) => (who(seat) === "You" ? "You" : game.seats[seat].title || who(seat));
  return el("div", {},
    el("strong", {}, game.title), " ", el("span", { class: "pill" }, state),
    el("div", { class: "row scores" }, game.scores.map((score, seat) => el("span", {}, seatBadge(seat, game.seats), sitter(seat), el("b", {}, String(score))))),
    el("small", {}, `${time} · ${game.file}`));
}

function keptGame(signal, game, refresh) {
  const name = encodeURIComponent(game.name);
  const remove = () => {
    const confirm = async () => {
      await ask(signal, `games/${name}/delete`, {});
      dialog.close();
      await refresh();
    };
    const dialog = openDialog(signal, "Delete this game?", form("Delete it", confirm, standing(game), el("p", {}, "It will be gone for good.")));
  };
  return el("li", {},
    standing(game),
    el("div", { class: "row" },
      game.people && !game.is_over && el("a", { class: "button primary", href: `#play/${name}` }, "Continue"),
      el("a", { class: "button", href: `#review/${name}` }, "Review"),
      el("a", { class: "button", href: `api/games/${name}/record`, download: true }, "Download"),
      el("button", { class: "quiet", onclick: remove }, "Delete")));
}

function unreadableFiles(files) {
  return files.length > 0 && el("section", { class: "card unreadable" },
    el("h2", {}, "Files that cannot be opened"),
    el("p", { class: "faint" }, "They are in the games' folder, and are left as they are. Put a good copy in their place, or take them out."),
    el("ul", { class: "games" }, files.map(({ file, cause }) => el("li", {}, el("strong", {}, file), el("small", {}, sentence(cause))))));
}

function upload(signal, limits) {
  const limit = `${limits.upload_bytes / 2 ** 20} MiB`;
  const chooser = el("input", { type: "file", required: true });
  const index = el("input", { type: "number", min: 0, max: limits.index, placeholder: "0" });
  const problem = el("p", { class: "problem", role: "alert" });
  const send = async (file) => {
    if (file.size > limits.upload_bytes) throw new Error(`that file is over the limit of ${limit}; compress it, or save one game by itself`);
    const query = new URLSearchParams({ name: file.name, ...(index.value && { index: index.value }) });
    const opened = await waitingFor("Checking the file", ask(signal, `uploads?${query}`, file));
    if (opened.has_more) tell("that file holds several games, and this is the first");
    location.hash = `${opened.is_live ? "play" : "review"}/${encodeURIComponent(opened.name)}`;
  };
  const open = () => send(chooser.files[0]).catch((error) => refill(problem, "That file cannot be opened. ", sentence(error.message)));
  return el("section", { class: "card upload" },
    el("h2", {}, "Open a saved game"),
    form("Open", open, field(`A file of up to ${limit}`, chooser),
      el("details", {}, el("summary", {}, "The file holds several games"), field("Which game, counting from 0", index)), problem));
}

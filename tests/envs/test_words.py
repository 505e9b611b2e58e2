"""What the games say in words: rules, glossaries, reasons, explanations and final scores."""

import functools
import random
import re
import runpy
import tomllib

import numpy as np
import pytest
from support import ROOT, every_game, random_game
from varied import positions, varied_game

from florentine import envs
from florentine.envs.words.final_scores import verdict
from florentine.envs.words.reader import TYPIST
from florentine.envs.words.rulebook import look_up


def reasons(state):
    return [state.game.voice().refusal(state.data[0], action) for action in range(state.game.num_actions)]


@every_game
def test_just_the_illegal_moves_get_a_reason(name):
    """The reasons are worked out without the mask, so agreeing with it shows that they are the real ones."""
    for state in positions(name):
        assert [not reason for reason in reasons(state)] == state.action_mask().tolist(), state.view(None)


@every_game
def test_the_words_for_the_mover_hold_no_secret(name):
    def said(state):
        voice, position = state.game.voice(), state.data[0]
        moves = [tell(position, action) for tell in (voice.explanation, voice.cost) for action in state.legal_actions()]
        return [*reasons(state), *moves, voice.summary(position), voice.question(position)]

    for number, state in enumerate(positions(name)[::5]):
        assert said(state) == said(state.resample(number))


@every_game
def test_every_legal_move_is_explained_and_costs_what_its_label_says(name):
    for state in positions(name):
        voice, position = state.game.voice(), state.data[0]
        for action in state.legal_actions():
            assert re.fullmatch(r"[A-Z][ -~]+\.", voice.explanation(position, action))
            assert re.fullmatch(r"(\d+ (time|florins?|PP)( and \d+ PP)?)?", voice.cost(position, action))
        if name == "florence" and not state.data[0].passed:
            for action in state.legal_actions()[::7]:
                after = state.clone()
                after.apply(action)
                if state.game.action_name(action).split()[0] in ("dispatch", "promote", "move", "brag", "gift"):
                    paid = state.data[0].time[state.player] - after.data[0].time[state.player]
                    assert voice.cost(position, action) == f"{paid} time" * bool(paid)


PRINCES = ["return painter", "return dramatist", "return sculptor", "return mathematician"]
LAKE = [*PRINCES, "open lake", "pass", "pass", "pass"]
TURN = [*PRINCES, *["withdraw"] * 4]
FLORENCE = ["dispatch 4", "dispatch 8", "dispatch 5", "dispatch 6"]


@pytest.mark.parametrize(
    ("name", "moves", "move", "reason"),
    [
        ("medici", [], "bid 3", "the auction begins only when you stop drawing cards for the lot"),
        ("medici", ["stop"], "bid 41", "you have only 40 florins"),
        ("medici", ["stop", "bid 7"], "bid 7", "seat 1 has bid 7, and you must bid more"),
        ("princes", [], "return poet", "the card poet is not in your hand"),
        ("princes", PRINCES, "raise", "no item is being auctioned, and now you must open an auction or withdraw"),
        ("princes", [*LAKE, "orient 0"], "place f1", "the lake would reach over the edge of your estate"),
        ("princes", [*LAKE, "orient 0"], "place a5", "the lake would overlap what lies on a6"),
        ("princes", TURN, "work goldsmith", "its work would be worth 3, and this round needs 7"),
        (
            "princes",
            [*TURN, "build tower"],
            "orient 6",
            "that gives the same shape as orient 0, which is the name to use",
        ),
        ("princes", [*TURN, "build tower", "orient 0"], "place c5", "on c5 it would share an edge with a building"),
        ("princes", [*TURN, "freedom travel"], "freedom opinion", "you have taken a freedom this turn"),
        ("florence", FLORENCE[:1], "dispatch 4", "your first debutante needs an empty location, and 4 is taken"),
        ("florence", FLORENCE, "brag 1", "you have no figure at 1"),
        ("florence", FLORENCE, "gift cosimo 1-2", "you have no figure at 9, where Cosimo's carriage is"),
        ("florence", [*FLORENCE, "pass 3"], "pass 3", "seat 0 has its ring at 3"),
        (
            "florence",
            [*FLORENCE, *["dispatch 1"] * 4, *["dispatch 2"] * 4],
            "promote debutante 1",
            "costs 5 time, and you have 4",
        ),
    ],
)
def test_a_reason_names_the_cause(name, moves, move, reason):
    state = envs.load(name).new_state(seed=1)
    for earlier in moves:
        state.apply(earlier)
    with pytest.raises(envs.IllegalActionError, match=reason):
        state.apply(move)


@every_game
def test_the_glossary_explains_every_word_of_every_move(name):
    game = envs.load(name)
    glossary = game.voice().glossary
    words = {word for action in game.rules.actions for word in action.split() if not re.search(r"\d", word)}
    assert words - set(glossary) == set()
    verbs = {action.split()[0] for action in game.rules.actions}
    assert set(game.rules.words.verbs) == verbs
    for word, verb in game.rules.words.verbs.items():
        assert {form.split()[0] for form in verb.forms} == {word}
        assert verb.label and verb.explanation and verb.refusal and verb.sentence, word
    for text in [*glossary.values(), game.rules_text]:
        assert text.isascii()
        assert not re.search(r"[{}]|np\.|None", text)


def test_a_word_is_found_as_people_type_it():
    glossary = envs.load("princes").voice().glossary
    assert look_up(glossary, " Jesters ") == ["jester: It adds 2 to every work of yours. There are 7."]
    assert look_up(glossary, "per forest") == look_up(glossary, "per-forest")
    assert [entry.split(":")[0] for entry in look_up(glossary, "build tower")] == ["build", "tower"]
    with pytest.raises(envs.FlorentineError, match="did you mean 'jester'"):
        look_up(glossary, "jestr")


def leaves(tree, path=()):
    if isinstance(tree, dict | list):
        for key, branch in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield from leaves(branch, (*path, key))
    else:
        yield path, tree


@every_game
def test_every_number_of_the_components_shows_in_the_rules(name):
    game = envs.load(name)
    source, packaged = game.packaged_components.read_text("utf-8"), game.rules_text
    numbers = [(path, value) for path, value in leaves(tomllib.loads(source)) if isinstance(value, int)]
    changed = 0
    for (*path, key), value in random.Random(0).sample(numbers, 50):
        contents = tomllib.loads(source)
        step = 100 if value >= 100 else 1
        functools.reduce(lambda tree, part: tree[part], path, contents)[key] = value - step if value else 100
        try:
            corrected = envs.load(name, components=contents)
        except envs.FlorentineError:
            continue
        changed += 1
        assert corrected.rules_text != packaged, (path, key)
    assert changed > 25


@every_game
def test_each_option_shows_in_the_rules(name):
    game = envs.load(name)
    for option in game.options:
        assert envs.load(name, **{option: True}).rules_text != game.rules_text


@every_game
def test_a_games_page_holds_the_generated_text(name):
    """`python docs/fill_pages.py` writes it."""
    assert runpy.run_path(ROOT / "docs/fill_pages.py")["filled"](name) == (ROOT / f"docs/{name}.md").read_text("utf-8")


@every_game
@pytest.mark.parametrize("seed", range(3))
def test_the_final_scoring_adds_up_and_names_the_winners(name, seed):
    *_, state = random_game(envs.load(name, 3 + seed), seed)
    sheet = state.game.rules.words.score_sheet(state.data[0], state.game.components[0])
    assert np.sum([amounts for _, amounts in sheet], axis=0).tolist() == state.scores
    lines = state.game.voice().final_scoring(state.data[0])
    assert [int(score) for score in re.findall(r"ends with (\d+)", "\n".join(lines))] == state.scores
    assert lines[-1].startswith(f"Seat {state.winners[0]} wins" if len(state.winners) == 1 else "They share")


def test_a_tie_is_broken_among_the_leaders_only():
    assert list(verdict({"points": [9, 7, 9], "figures": [2, 8, 2], "gifts": [1, 6, 3]}, TYPIST)) == [
        "Seats 0 and 2 are level on points, with 9.",
        "Seats 0 and 2 are level on figures, with 2.",
        "Seat 2 wins with the most gifts, 3.",
    ]


def test_the_rules_command_prints_the_rules_or_a_word(florentine, tmp_path):
    game = envs.load("princes")
    assert florentine("rules", "Princes")[:2] == (0, game.rules_text)
    corrected = tmp_path / "mine.toml"
    corrected.write_text(game.packaged_components.read_text("utf-8").replace("freedom = 300", "freedom = 500"), "utf-8")
    assert "an action and 500 florins" in florentine("rules", "princes", "--components", corrected, "travel")[1]
    assert "florins are shown" in " ".join(florentine("rules", "princes", "--options", "open_money")[1].split())
    status, _, err = florentine("rules", "medici", "jester")
    assert (status, "the glossary has no 'jester'" in err) == (1, True)


def lists_in(tree):
    if isinstance(tree, dict):
        return [found for branch in tree.values() for found in lists_in(branch)]
    return [found for branch in tree for found in lists_in(branch)] if isinstance(tree[0], list) else [tree]


@every_game
def test_a_story_tells_all_that_its_seat_has_seen_and_no_more(name):
    """Two things change places in the deal. The stories must part at the move at which what the seat sees does."""
    game, rng, outcomes = envs.load(name, 3, encoder="raw"), random.Random(0), set()
    *_, last = varied_game(game, 0)
    for _ in range(25):
        deal, seat = last.to_record()["deal"], rng.randrange(3)
        pile = rng.choice(lists_in(deal))
        one, other = rng.sample(range(min(len(pile), 12)), 2)
        pile[one], pile[other] = pile[other], pile[one]
        try:
            pair = game.new_state(seed=0), game.new_state(deal=deal)
        except envs.FlorentineError:
            continue
        for _, move in last.moves:
            looks_same = np.array_equal(*(state.observe(seat) for state in pair))
            reads_same = pair[0].story(seat) == pair[1].story(seat)
            # What is turned up and then gone within one step, such as the last ship's cards, is only in the story.
            assert reads_same == looks_same or (looks_same and name == "medici"), pair[1].story(seat)[-5:]
            outcomes.add(reads_same)
            if not reads_same or pair[0].player != pair[1].player or not pair[1].is_legal(move):
                break
            for state in pair:
                state.apply(move)
    assert outcomes == {True, False}

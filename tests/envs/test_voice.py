"""What a player in the browser is told: sentences, labels, the parts of the board and the rules page."""

import re
import tomllib
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from support import every_game
from varied import positions, varied_game

from florentine import envs
from florentine.envs.drawing.shapes import Polygon, Text
from florentine.envs.princes import state as princes
from florentine.envs.princes.words.descriptions import card_worth, work_terms
from florentine.envs.render.gestures import legal_gestures
from florentine.envs.render.guide import guide
from florentine.envs.render.pictures import LAYOUTS, draw_board
from florentine.envs.words.voice import Voice
from florentine.envs.words.words import words_of

NOTATION = re.compile(
    r"[`\[\]{}_]|(?i:\bseats?\b)|shown as|\b(per|most|all|two)-[a-z]|\b(orient\w*|place|points) ([a-g]?\d)\b"
    r"|\b[a-g][1-7]\b|scheme \d|\b[A-Z]-[A-Z]\b| [LNK]\b|np\.|None"
)
DEALT = ["return painter", "return dramatist", "return sculptor", "return mathematician"]
TURN = [*DEALT, *["withdraw"] * 4]


def after(name, moves):
    state = envs.load(name).new_state(seed=1)
    for move in moves:
        state.apply(move)
    return state


def board(state, seat=0, layout="laptop"):
    return draw_board(state.game, state.data[0], seat, layout, {}, Voice(state.game, seat))


def written(canvas):
    return [shape.text for shape in canvas.shapes if isinstance(shape, Text)]


def pointed_at(state, region, seat=0):
    return Voice(state.game, seat).describe(board(state, seat).regions[region])


def said_to_the_mover(state):
    voice, position, canvas = Voice(state.game, state.player), state.data[0], board(state, state.player)
    said = [voice.task(position), voice.purse(position, state.player), *written(canvas)]
    for action in state.legal_actions()[::5]:
        said += [voice.label(position, action), voice.cost(position, action), voice.explain(position, action)]
    for region in canvas.regions.values():
        title, about = voice.describe(region)
        assert title and about, region
        said += [title, about, region.action and voice.refusal(position, state.game.action_id(region.action))]
    for pick in {gesture.picks[0] for _, gesture in legal_gestures(state)} - set(canvas.regions):
        said += [] if pick in state.game.rules.actions else voice.button(pick)
    return said


@pytest.mark.parametrize(
    ("name", "sentence", "wanted"),
    [
        ("medici", "Seat 0 passes.", "You pass."),
        ("medici", "Seat 0 is paid 5. Seat 2 is paid 6.", "You are paid 5. Green is paid 6."),
        ("medici", "Seats 0, 1 and 3 share the win", "You, Orange and Pink share the win"),
        ("medici", "Seats 1 and 0 are level.", "Orange and you are level."),
        ("medici", "It pays seat 0 its share.", "It pays you its share."),
        ("princes", "Seat 0 builds the opera, and earns 3 PP.", "You build the opera, and earn 3 PP."),
        ("princes", "Seat 1 adds per-builder-or-lake.", 'Orange adds "Canal bonus".'),
        ("princes", "Seat 0 keeps per-builder.", 'You keep "Builder bonus".'),
        ("princes", "Seat 0 turns the lake to orientation 1.", ""),
        ("princes", "Seat 0 turns the lake to orientation 0 (no choice).", ""),
        ("princes", "Seat 0 lays the lake on a1 b1 (no choice).", "You lay the lake on the estate (no choice)."),
        ("florence", "Seat 0 has passed, and gains 1 time.", "You have passed, and gain 1 time."),
        ("florence", "Seat 0's donna passes seat 2's [ruling].", "Your donna passes Green's."),
    ],
)
def test_a_sentence_is_reworded_for_the_player_at_seat_0(name, sentence, wanted):
    assert Voice(envs.load(name), you=0).say(sentence) == wanted


@every_game
def test_the_mover_reads_no_notation_and_every_part_of_the_board_is_explained(name):
    for state in positions(name)[::6]:
        assert not [text for text in said_to_the_mover(state) if NOTATION.search(text)]


@every_game
def test_what_the_mover_is_told_holds_no_secret(name):
    for number, state in enumerate(positions(name)[::20]):
        assert said_to_the_mover(state) == said_to_the_mover(state.resample(number))


@every_game
def test_the_story_has_no_notation_and_its_verbs_agree_with_you(name):
    *_, state = varied_game(envs.load(name), 0)
    state.apply(state.legal_actions()[0])
    for seat in range(state.game.players):
        for line in map(Voice(state.game, seat).say, [*state.story(seat), *words_of(state, "final_scoring", [], seat)]):
            assert not NOTATION.search(line), line
            assert not re.search(r"^You ([^.;]*, and )?[a-z]+[^s ]s\b", line), line


@every_game
def test_the_legal_moves_have_labels_that_differ(name):
    for state in positions(name):
        actions = [action for action in state.legal_actions() if "place" not in state.game.action_name(action)]
        assert len({Voice(state.game).label(state.data[0], action) for action in actions}) == len(actions)


@pytest.mark.parametrize(
    ("name", "moves", "move", "label"),
    [
        ("medici", [], "stop", "Start the auction"),
        ("princes", [], "return painter", "Give back the painter"),
        ("princes", [*DEALT, "open lake"], "raise", "Raise to 300"),
        ("princes", [*DEALT, "open lake", *["pass"] * 3, "orient 0"], "place e1", "Lay the lake at the top right"),
        ("florence", [], "dispatch 4", "Dispatch a debutante to location 4"),
    ],
)
def test_a_move_is_labelled_in_a_players_words(name, moves, move, label):
    state = after(name, moves)
    assert Voice(state.game).label(state.data[0], state.game.action_id(move)) == label


def test_a_refusal_is_a_sentence():
    state = after("medici", ["stop", "bid 7"])
    refusal = Voice(state.game, state.player).refusal(state.data[0], state.game.action_id("bid 7"))
    assert refusal == "You cannot bid 7: Orange has bid 7, and you must bid more."


def test_a_game_with_no_words_is_spoken_of_by_its_action_names():
    game = envs.load(replace(envs.load("medici").rules, story=None))
    voice, position = Voice(game, 0), game.new_state(seed=0).data[0]
    assert (voice.label(position, 1), voice.button("bid"), voice.task(position)) == ("Stop", ("Bid", ""), "")
    assert voice.say("Seat 0 plays [3, 4].") == "You play [3, 4]."
    assert guide(game)[:2] == ("", "") and "draw, stop" in guide(game).rules


@every_game
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_board_calls_its_viewer_you_and_the_rivals_by_colour(name, layout):
    assert {"Blue", "You", "Green", "Pink"} <= set(written(board(after(name, []), 1, layout)))


def test_medicis_board_shows_what_cargoes_earn_and_a_ship_explains_its_pay():
    state = after("medici", ["stop", "bid 7", "pass", "pass", "pass"])
    assert {"1st: 30", "2nd: 20", "3rd: 10", "4th: 0"} <= set(written(board(state)))
    title, about = pointed_at(state, "ship of seat 1")
    assert title == "Orange's ship" and "has 4 free holds" in about
    # Its one card is the grain 0. Four ships share 30 + 20 + 10, and on four tracks all share 10 + 5.
    assert "37 florins: 15 for the cargo, 3 for the cloth track, 3 for the fur track, 10 for the grain" in about


def test_a_works_terms_add_up_to_its_value():
    for state in positions("princes")[::3]:
        position, components = state.data[0], state.game.components[0]
        for card in range(princes.PROFESSIONS):
            terms = work_terms(position, components, state.player, card)
            assert sum(amount for amount, _ in terms) == card_worth(position, components, state.player, card)


def test_a_card_shows_its_rule_and_whether_it_is_kept_or_given_back():
    giving, keeping = written(board(after("princes", []))), written(board(after("princes", [*TURN, "buy bonus"])))
    assert (giving.count("give back"), giving.count("keep"), giving.count("work of 4")) == (4, 0, 4)
    assert (keeping.count("give back"), keeping.count("keep")) == (0, 5)
    assert sum(text.startswith("Adds ") for text in keeping) == 5


def test_a_price_that_takes_pp_is_written_as_a_cost():
    state = after("princes", TURN)
    state.data[0].florins[0], state.data[0].scores[0] = 600, 5
    assert "Buildings cost 600 florins and 1 PP" in written(board(state))


def test_a_forbidden_square_and_a_rivals_cards_are_explained():
    state = after("princes", [*TURN, "build tower"])
    assert "until you have two builders" in pointed_at(state, "a5")[1]
    assert pointed_at(state, "a6")[1] == "The palazzo lies here, so the tower cannot."
    assert pointed_at(state, "profession cards of seat 2")[1].startswith("Green holds 3 profession cards")


def test_only_the_player_who_put_a_card_under_a_pile_is_told_where_it_lies():
    state = after("princes", [*TURN, "buy bonus"])
    for _ in range(4):  # one card is kept, and the last of the others goes back by itself
        state.apply(state.legal_actions()[0])
    assert re.search(r'you put "\w+ bonus" at 16, .* at 19\.', pointed_at(state, "bonus pile")[1])
    assert "put" not in pointed_at(state, "bonus pile", seat=1)[1]


def test_landscapes_that_touch_are_drawn_one_by_one():
    def buy_lake(square):
        return ["open lake", *["pass"] * 3, "orient 0", f"place {square}", *["withdraw"] * 3, *["end turn"] * 4]

    state = after("princes", [*DEALT, *buy_lake("a1"), *["withdraw"] * 3, "open lake", "orient 0", "place d1"])
    shown = written(board(state))
    assert (shown.count("lake"), shown.count("2 lakes")) == (3, 1)  # the supply has the third


def test_florences_board_has_an_arrow_for_each_leg_of_a_coming_drive():
    state = after("florence", [])
    position, route = state.data[0], [0, 4, 1, 2, 5, 8, 7, 6, 3]
    legs = [(route.index(position.destinations[at]) - route.index(position.carriages[at])) % 9 for at in range(3)]
    heads = [shape for shape in board(state).shapes if isinstance(shape, Polygon) and len(shape.points) == 3]
    assert len(heads) == sum(legs) > 3


@every_game
def test_the_rules_page_opens_with_how_to_play_a_worked_score_and_a_picture(name):
    game = envs.load(name)
    how_to, picture, rules = guide(game)
    assert how_to.startswith("## How to play here") and "A worked score" in how_to and len(how_to.split()) < 200
    assert len(list(ElementTree.fromstring(picture).itertext())) > 10
    assert not NOTATION.findall(how_to + rules + " ".join(Voice(game).options().values()))
    assert "<!--" not in rules + game.rules_text
    assert len(rules) > 0.7 * len(game.rules_text)


def test_the_worked_score_uses_the_components_of_its_game():
    text = envs.load("florence").packaged_components.read_text("utf-8")
    cosimo = re.sub(r"cosimo = \[\[.*", "cosimo = [[30, 20, 10], [30, 20, 10], [30, 20, 10]]", text)
    assert "Cosimo pays 30, 20, 10 from" in guide(envs.load("florence", components=tomllib.loads(cosimo))).how_to

"""What a player in the browser is told: sentences, labels, the parts of the board and the rules page."""

import re
import tomllib
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from support import every_game
from varied import positions, varied_game

from florentine import envs
from florentine.envs.core.story import Story
from florentine.envs.drawing.canvas import INK
from florentine.envs.drawing.shapes import Line, Polygon, Text
from florentine.envs.florence import state as florence
from florentine.envs.princes import state as princes
from florentine.envs.princes.words.descriptions import card_worth, work_terms
from florentine.envs.render.gestures import legal_gestures
from florentine.envs.render.guide import guide
from florentine.envs.render.pictures import LAYOUTS, draw_board
from florentine.envs.words.final_scores import result, verdict
from florentine.envs.words.reader import Reader
from florentine.envs.words.story import opening_lines

NOTATION = re.compile(
    r"[`\[\]{}_]|(?i:\bseats?\b)|shown as|\b(per|most|all|two)-[a-z]|\b(orient\w*|place|points) ([a-g]?\d)\b"
    r"|\b[a-g][1-7]\b|scheme \d|\b[A-Z]-[A-Z]\b| [LNK]\b|np\.|None"
)
DEALT = ["return painter", "return dramatist", "return sculptor", "return mathematician"]
TURN = [*DEALT, *["withdraw"] * 4]
PLACED = ["dispatch 4", "dispatch 8", "dispatch 5", "dispatch 6"]
# "You" as the subject of a verb that ends in s, and a colour as that of a plain one.
WRONG_VERB = re.compile(
    r"(^|[.:;] |until |but )[Yy]ou (already )?([^.;:]*, and )?(is|[a-z]+[^s ]s)\b"
    r"|\b(Blue|Orange|Green|Pink|Yellow) (already )?(are|have|hold|pass|take|earn)\b"
)


def after(name, moves):
    state = envs.load(name).new_state(seed=1)
    for move in moves:
        state.apply(move)
    return state


def player(seat):
    return Reader(in_browser=True, you=seat)


def board(state, seat=0, layout="laptop"):
    moves = Story().follow(state) if state.has_record else []
    return draw_board(state.game, state.data[0], seat, layout, {}, player(seat), moves)


def written(canvas):
    return [shape.text for shape in canvas.shapes if isinstance(shape, Text)]


def pointed_at(state, region, seat=0):
    region = board(state, seat).regions[region]
    return region.title, region.about


def told(state, viewer, you):
    moves, voice = Story().follow(state), state.game.voice(player(you))
    lines = opening_lines(voice, moves[0].before, viewer)
    return [line.text for line in lines + [line for move in moves for line in move.lines(viewer, voice.reader)]]


def said_to_the_mover(state):
    voice, position = state.game.voice(player(state.player)), state.data[0]
    canvas = draw_board(state.game, position, state.player, "laptop", {}, voice.reader)
    said = [voice.task(position), voice.purse(position), *written(canvas)]
    for action in state.legal_actions()[::5]:
        said += [voice.label(position, action), voice.cost(position, action), voice.explanation(position, action)]
    for region in canvas.regions.values():
        title, meaning = region.title or region.word, voice.glossary.get(region.word, "")
        assert title and (region.about or meaning), region
        refusal = region.action and voice.refusal(position, state.game.action_id(region.action))
        said += [title, region.about, meaning, refusal]
    for pick in {gesture.picks[0] for _, gesture in legal_gestures(state)} - set(canvas.regions):
        said += [] if pick in state.game.rules.actions else voice.buttons[pick]
    return said


@pytest.mark.parametrize(
    ("reader", "wanted"),
    [
        (Reader(), "Seat 2 has bid 5, so seat 2's ship is its own"),
        (player(0), "Green has bid 5, so Green's ship is its own"),
        (player(2), "You have bid 5, so your ship is your own"),
    ],
)
def test_one_template_is_filled_for_each_reader(reader, wanted):
    assert reader.say("{Who} {has|have} bid {price}, so {whose} ship is {its|your} own", 2, price=5) == wanted


def test_a_shared_win_names_each_winner():
    assert result([0, 1, 3], player(0)) == "You, Orange and Pink share the win"
    assert list(verdict({"points": [9, 9, 7]}, player(1))) == [
        "Blue and you are level on points, with 9.",
        "You share the win.",
    ]


@pytest.mark.parametrize(
    ("name", "moves", "wanted"),
    [
        ("medici", ["stop", "pass"], ["You auction grain 0, worth 0.", "Orange passes."]),
        ("princes", [*TURN, "build tower"], ["You build the tower for 700, and earn 3 PP."]),
        (
            "princes",
            [*TURN, "build tower", "orient 0", "place a1"],
            ["You build the tower for 700, and earn 3 PP.", "You lay the tower on the estate."],
        ),
        ("princes", [*TURN, "buy profession", "keep physician"], ["You keep the physician."]),
        (
            "florence",
            [*PLACED, "pass 3", "pass 2"],
            ["You pass, with the ring at 3.", "Orange passes, with the ring at 2."],
        ),
    ],
)
def test_the_story_is_told_to_the_player_at_seat_0(name, moves, wanted):
    assert told(after(name, moves), 0, 0)[-len(wanted) :] == wanted


@every_game
def test_the_mover_reads_no_notation_and_every_part_of_the_board_is_explained(name):
    for state in positions(name)[::6]:
        assert not [text for text in said_to_the_mover(state) if NOTATION.search(text) or WRONG_VERB.search(text)]


@every_game
def test_what_the_mover_is_told_holds_no_secret(name):
    for number, state in enumerate(positions(name)[::20]):
        assert said_to_the_mover(state) == said_to_the_mover(state.resample(number))


@every_game
def test_the_story_has_no_notation_and_its_verbs_agree_with_you(name):
    *_, state = varied_game(envs.load(name), 0)
    state.apply(state.legal_actions()[0])
    for seat in range(state.game.players):
        for line in [*told(state, seat, seat), *state.game.voice(player(seat)).final_scoring(state.data[0])]:
            assert not NOTATION.search(line) and not WRONG_VERB.search(line), line


@pytest.mark.parametrize(
    ("name", "cards"), [("princes", princes.PROFESSION_NAMES), ("florence", florence.SCANDAL_NAMES)]
)
def test_a_card_in_a_sentence_has_its_article(name, cards):
    *_, state = varied_game(envs.load(name), 0)
    story = "\n".join(told(state, None, 0))
    articles = re.findall(rf"\b(?:keep|put|dealt|back|draw|play|discard)s? (the )?(?:{'|'.join(cards)})\b", story)
    assert set(articles) == {"the "}


@every_game
def test_only_the_readers_own_move_is_labelled_as_yours(name):
    for state in positions(name):
        rival = state.game.voice(player((state.player + 1) % state.game.players))
        for action in state.legal_actions():
            assert not re.search(r"(?i)\byour?\b", rival.label(state.data[0], action))


def test_a_figure_is_yours_only_to_its_owner():
    state = after("florence", PLACED)
    move = state.game.action_id("move debutante 6-3")
    labels = [state.game.voice(player(seat)).label(state.data[0], move) for seat in (0, 1)]
    assert labels == ["Move your debutante from 6 to 3", "Move a debutante from 6 to 3"]


@every_game
def test_the_legal_moves_have_labels_that_differ(name):
    for state in positions(name):
        actions = [action for action in state.legal_actions() if "place" not in state.game.action_name(action)]
        assert len({state.game.voice(player(0)).label(state.data[0], action) for action in actions}) == len(actions)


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
    assert state.game.voice(player(0)).label(state.data[0], state.game.action_id(move)) == label


@pytest.mark.parametrize(
    ("owner", "reason"), [(0, "you already have the bouncer there"), (2, "Green already has the bouncer there")]
)
def test_a_refusal_agrees_with_the_seat_that_it_names(owner, reason):
    state = after("florence", PLACED)
    position = state.data[0]
    position.carriages[florence.GIOVANNI], position.guards[florence.BOUNCERS] = 5, owner  # beside seat 0's debutante
    assert state.game.voice(player(0)).refusal(position, state.game.action_id("gift giovanni 1")) == reason


def test_a_game_with_no_words_is_spoken_of_by_its_action_names():
    game = envs.load(replace(envs.load("medici").rules, story=None, picture=None))
    voice, state = game.voice(player(0)), game.new_state(seed=1)
    assert (voice.label(state.data[0], 1), voice.buttons, voice.task(state.data[0])) == ("Stop", {}, "")
    state.apply("stop")
    assert told(state, 0, 0) == ["You play stop."]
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
    assert "until Blue has two builders" in pointed_at(state, "a5", seat=1)[1]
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


def borders_of_parks(canvas):
    """Whether a line parts a1 from a2, b1 from b2, a2 from b2, and b2 from b3, on seat 0's estate."""
    estate = canvas.regions["estate of seat 0"].area
    side, lines = estate.w / 7, [shape for shape in canvas.shapes if isinstance(shape, Line) and shape.colour == INK]
    edges = [((0, 1), (1, 1)), ((1, 1), (2, 1)), ((1, 1), (1, 2)), ((1, 2), (2, 2))]
    drawn = {(line.start, line.end) for line in lines}
    return [tuple((estate.x + x * side, estate.y + y * side) for x, y in edge) in drawn for edge in edges]


@pytest.mark.parametrize(
    ("parks", "borders"),
    [
        (["a1 b1 b2", "a2 a3 b3"], [True, False, True, True]),
        (["a1 b1 a2", "b2 a3 b3"], [False, True, True, False]),
    ],
)
def test_parks_on_the_same_squares_keep_the_borders_that_they_were_laid_with(parks, borders):
    def lay(squares):
        action, gesture = next(pair for pair in legal_gestures(state) if set(pair[1].covers) == set(squares.split()))
        state.apply(action)
        state.apply(gesture.then)

    state = after("princes", [*DEALT, "open park", *["pass"] * 3])
    lay(parks[0])
    for move in [*["withdraw"] * 3, *["end turn"] * 4, *["withdraw"] * 3, "open park"]:
        state.apply(move)
    lay(parks[1])
    assert borders_of_parks(board(state)) == borders
    assert not any(borders_of_parks(board(state.resample(0))))  # it has no past, and no border is made up


def test_an_outbid_player_is_not_said_to_have_passed():
    def tags(state):
        return [text for text in written(board(state)) if text in ("passed", "outbid", "out")]

    assert tags(state := after("medici", ["stop", "bid 3", "pass", "bid 7"])) == ["outbid", "passed"]
    assert tags(after("medici", ["stop", "pass", "bid 3", "bid 7"])) == ["passed", "outbid"]
    assert tags(state.resample(0)) == ["out", "out"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_saved_recruiting_card_is_in_the_hand_and_in_the_prompt(layout):
    state = after("princes", [*DEALT, "open recruiting", *["pass"] * 3, *["withdraw"] * 3])
    voice, position = state.game.voice(player(0)), state.data[0]
    assert "Recruiting card" in written(board(state, 0, layout))
    assert "1 recruiting card" in written(board(state, 1, layout))
    assert voice.task(position).endswith("Your recruiting card must wait until a rival has made a work.")
    position.face_up[1] = 1
    assert "you can swap your recruiting card" in voice.task(position)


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
    assert not NOTATION.findall(how_to + rules + " ".join(game.rules.words.options.values()))
    assert "<!--" not in rules + game.rules_text
    assert len(rules) > 0.7 * len(game.rules_text)


def test_the_worked_score_uses_the_components_of_its_game():
    text = envs.load("florence").packaged_components.read_text("utf-8")
    cosimo = re.sub(r"cosimo = \[\[.*", "cosimo = [[30, 20, 10], [30, 20, 10], [30, 20, 10]]", text)
    assert "Cosimo pays 30, 20, 10 from" in guide(envs.load("florence", components=tomllib.loads(cosimo))).how_to

import ast
import runpy

from support import ROOT, mid_game

from florentine import baselines, envs

TREE_SEARCH, PRICE_DRIVER = (ROOT / f"examples/{name}.py" for name in ("tree_search", "price_driver"))


def test_the_price_driver_reads_the_auctions_from_the_history():
    game = envs.load("princes", 4)
    bot = runpy.run_path(PRICE_DRIVER)["PriceDriver"](game)
    seat = bot.sit(0)
    seat.read([(1, "open jester"), (2, "raise"), (3, "pass"), (1, "raise"), (2, "pass"), (2, "open lake")])
    assert seat.highest_bids == {(1, "jester"): 400, (2, "jester"): 300, (2, "lake"): 200}
    scores = [baselines.evaluate(game, each, "heuristic-v0", 8).mean_score for each in (bot, "heuristic-v0")]
    assert 45 < scores[0] != scores[1]


def test_the_tree_search_is_short_public_and_grows_a_tree():
    text = TREE_SEARCH.read_text("utf-8")
    modules = {node.module for node in ast.walk(ast.parse(text)) if isinstance(node, ast.ImportFrom)}
    assert len(text.splitlines()) < 120
    assert {module for module in modules if "florentine" in module} == {"florentine"}
    assert "._" not in text and ".data" not in text

    game, example = envs.load("medici", 3), runpy.run_path(TREE_SEARCH)
    bot, root, state = example["TreeSearch"](game, waves=2, width=8), example["Node"](game.num_actions), mid_game(game)
    for _ in range(4):
        bot.descend(envs.Batch.from_states([state] * 8, seed=0, reward="lead"), root, state.player)
    assert root.results.sum() == 32
    assert sum(child.results.sum() for child in root.children.values()) > 0
    assert baselines.evaluate(game, bot, "random", games=3).win_share > 0.6

import asyncio
import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import ROOT, every_game, mid_game, random_game

from florentine import baselines, envs
from florentine.baselines import read_move

PRINCES = ["return painter", "return dramatist", "return sculptor", "return mathematician", *["withdraw"] * 4]
POSITIONS = {
    "medici": ["stop"],  # seat 1 bids or passes
    "princes": PRINCES,  # seat 0 acts
    "florence": ["dispatch 4", "dispatch 8", "dispatch 5", "dispatch 6"],  # seat 0 acts, with a debutante at 6
}


def position(name):
    state = envs.load(name).new_state(seed=1)
    for move in POSITIONS[name]:
        state.apply(move)
    return state


def first_legal(prompt):
    return "Move: " + re.search(r"# Your legal moves\n\n- ([^:,(\n]+)", prompt)[1]


UNDERSTOOD = {
    "medici": {
        "bid 12": [
            # The manual's examples.
            "I could pass, but I'll **bid 12**.",
            '{"move": "bid 12", "reason": "a pass is worse"}',
            "I bid 12 rather than pass, because seat 2 will bid 11.",
            "Move: bid 12\n\nA later pass costs nothing.",
            "bid 5 is too low, so I bid 12",
            # Labels.
            "- pass: safe\n- bid 5: cheap\n\nMove: bid 12",
            "**Move:** `bid 12`",
            "### Move:\n\nbid 12",
            "Move： bid\N{NO-BREAK SPACE}12 florins.",
            "Move: bid 12 (costs 12 florins)",
            "Move: **bid 12**, a fair price",
            "Move: bid 12 because seat 2 will bid 11",
            "Move: bid $12",
            "Move: pass\nFinal answer: bid 12",
            "Move: pass\nNo. My move is bid 12.",
            "Bid 4 is too low. Move: bid 12",
            '```json\n{"thoughts": "move: pass", "action": "bid_12"}\n```',
            "<answer>bid 12</answer>",
            r"\boxed{\text{bid 12}}",
            r"The final answer is $\boxed{\text{bid } 12}$.",
            # Reasoning.
            "<think>Move: pass</think>bid 12",
            "maybe pass\n</think>\nbid 12",
            "<|channel|>analysis<|message|>pass<|end|><|start|>assistant<|channel|>final<|message|>bid 12<|return|>",
            "<|channel>thought\nMove: pass<channel|>Move: bid 12",
            "analysisWe can pass.assistantfinalMove: bid 12",
            # No label.
            "**BID  12**",
            "```\nbid 12\n```",
            "The lot is rich. I will bid 12!",
        ],
        "pass": [
            "Pass.",
            "I can't bid 41, so I pass",
            "Move: pass\nI would need to bid 9 to win this lot.",
            "Move: pass. I would need to bid 9 to win this lot.",
        ],
    },
    "princes": {"build tower": ["Move: build tower\nIt helps my astronomer to work."]},
    "florence": {
        "pass 3": ["pass 3", "Move: pass 3, ahead of Cosimo's stop"],
        "move debutante 6-5": ["Move: move debutante 6-5", "move debutante 6–5"],
    },
}
REFUSED = {
    "medici": {
        "states no move": [
            "",
            "bid 5 or bid 6",
            "* bid 5: cheap\n* bid 6: safer",
            "pass\nbid 5",
            "I bid 5 or 6",
            "I bid 5.5",
            "I won't pass",
            "If I pass, I lose",
            "If seat 2 bids, I pass",
            "Should I pass?",
            "Seat 2 will pass",
            "We can pass. But",
            "I will pass. Perhaps bid 5 is better.",
            "Plan A:\nI pass.\nPlan B:\nI bid 5.",
            "I could bid 5, but I bid 999",
        ],
        "not the name of one move": [
            "Bid 4 is too low. Move: 7",
            "Move: bid 5 or bid 6",
            "Move: bid 5, or pass",
            "Move: bid 5... no wait, bid 6",
            "Move: bid 5 is too low",
            "Move: pass?",
            "Move: bid 1..40",
            "Move: bid 1,000",
            "Move: bid 5-6",
            "Move: bid -5",
            "Move: bid 999",
            "Move: pass\nMove:",
            "I pass.\nMove: surrender",
            '{"move": ["bid 5", "pass"]}',
            '[{"move": "bid 5"}, {"move": "pass"}]',
            '{"reason": "pass", "move": 7}',
            "Move: pass\n<answer>bid 1",
            r"\boxed{bid 1",
        ],
        "may not be its answer": [
            "Move: pass\nCorrected move: bid 5",
            "Seat 0's last move: pass",
            "Move: pass\nIf my move is bid 5, I overpay.",
        ],
        "cut off": [
            "<think>Move: bid 5",
            "bid 12 <think>or should I pass",
            "<|channel|>analysis<|message|>We can pass. But",
            "<|channel|>analysis<|message|>Move: pass<|end|><|start|>assistant",
            "<|channel>thought\nI pass.",
            '{\n"move": "bid 1',
        ],
        "only 40 florins": ["bid 5 is too low, so I bid 99", "Move: pass\nMove: bid 41"],
        "must bid or pass": ["draw"],
        "longer than the limit": ["pass " * 30_000],
    },
    "princes": {"not the name of one move": ["Move: build tower or chapel", "Move: build tower, then end turn"]},
    "florence": {"not the name of one move": ["Move: pass", "Move: pass 31", "Move: move debutante 6-7"]},
}


def cases(table):
    return [(name, key, text) for name, groups in table.items() for key, texts in groups.items() for text in texts]


@pytest.mark.parametrize(("name", "move", "answer"), cases(UNDERSTOOD), ids=lambda value: value[:40])
def test_a_clear_answer_is_read(name, move, answer):
    state = position(name)
    assert state.game.action_name(read_move(state, answer)) == move


@pytest.mark.parametrize(("name", "reason", "answer"), cases(REFUSED), ids=lambda value: value[:40])
def test_a_doubtful_answer_is_refused_with_the_reason(name, reason, answer):
    with pytest.raises(envs.FlorentineError, match=reason):
        read_move(position(name), answer)


@every_game
def test_every_legal_move_is_in_the_prompt_and_is_understood(name):
    for number, state in enumerate(random_game(envs.load(name), 2)):
        if number % 9 == 0 and not state.is_over:
            listed = baselines.prompt(state).partition("# Your legal moves")[2]
            for action in state.legal_actions():
                move = state.game.action_name(action)
                assert re.search(rf"[-,] {move}[ ,:\n]", listed)
                for form in ("{}", "I will {}.", "Move: `{}`", '{{"move": "{}"}}'):
                    assert read_move(state, form.format(move)) == action


@every_game
def test_a_prompt_holds_the_rules_the_story_and_the_view_and_no_secret(name):
    state = mid_game(envs.load(name), 3, 60)
    prompt = baselines.prompt(state)
    for part in (state.game.rules_text.strip(), *state.story(state.player), state.view(state.player)):
        assert part in prompt
    assert {baselines.prompt(state.resample(seed)) for seed in range(3)} == {prompt}


@pytest.mark.parametrize(
    ("name", "players", "limit"), [("medici", 6, 2500), ("princes", 5, 5000), ("florence", 5, 5000)]
)
def test_a_short_prompt_holds_the_view_the_last_lines_and_every_legal_move(name, players, limit):
    game = envs.load(name, players)
    state, bot = game.new_state(seed=1), baselines.load_bot("heuristic", game)
    while not state.is_over:
        if len(state.moves) % 7 == 0:
            prompt = baselines.prompt(state, rules=False, last=10)
            assert len(prompt) < limit
            assert state.view(state.player) in prompt
            assert "\n\n" + "\n".join(state.story()[-10:]) + "\n\n" in prompt
            assert sorted(listed_moves(prompt)) == sorted(map(game.action_name, state.legal_actions()))
        state.apply(bot.act(state))


def listed_moves(prompt):
    for line in re.findall(r"^- ([^(\n]+)", prompt.partition("# Your legal moves")[2], re.MULTILINE):
        for move in line.strip().split(", "):
            if run := re.fullmatch(r"(.*) (\d+)\.\.(\d+)", move):
                yield from (f"{run[1]} {number}" for number in range(int(run[2]), int(run[3]) + 1))
            else:
                yield move


def test_a_bot_asks_with_the_form_of_prompt_that_it_was_given():
    state, prompts = position("medici"), []
    baselines.TextBot(lambda prompt: prompts.append(prompt) or "pass", rules=False, last=0).act(state)
    assert prompts == [baselines.prompt(state, rules=False, last=0)]
    assert "- pass\n- bid 1..40 (costs 1 florin to 40 florins)" in prompts[0]
    assert "starts a lot" not in prompts[0]
    with pytest.raises(envs.FlorentineError, match="last must be"):
        baselines.prompt(state, last=-1)


def test_records_become_prompts_with_the_move_that_was_played():
    game = envs.load("medici", 2)
    [record] = baselines.play_records(game, "random", games=1)
    rows, state = list(baselines.records_to_prompts([record], rules=False, last=3)), game.new_state(deal=record["deal"])
    assert [[row["seat"], row["completion"]] for row in rows] == [
        [seat, f"Move: {move}"] for seat, move in record["moves"]
    ]
    assert {(row["seat"], row["win_share"]) for row in rows} == set(enumerate(envs.replay(record).win_shares))
    for row in rows[:10]:
        assert row["prompt"] == baselines.prompt(state, rules=False, last=3)
        state.apply(read_move(state, row["completion"]))
    with pytest.raises(envs.FlorentineError, match="game 0: the record stops before the end"):
        list(baselines.records_to_prompts(state.to_record()))


def test_async_asks_share_one_loop_and_work_under_a_running_one():
    state, loops = position("medici"), set()

    async def ask(prompt):
        loops.add(asyncio.get_running_loop())
        await asyncio.sleep(0)
        return "Move: bid 5"

    async def notebook():
        return baselines.TextBot(ask).act(state)

    with ThreadPoolExecutor(2) as threads:
        actions = [*threads.map(baselines.TextBot(ask).act, [state, state]), asyncio.run(notebook())]
    assert actions == [state.game.action_id("bid 5")] * 3
    assert len(loops) == 1


@pytest.mark.parametrize("error", [ValueError, SystemExit])
def test_what_an_async_ask_raises_reaches_the_caller(error):
    async def ask(prompt):
        raise error("no key")

    with pytest.raises(error, match="no key"):
        baselines.TextBot(ask).act(position("medici"))


def test_it_asks_again_with_the_reason():
    answers, prompts = iter(["bid 41", "Move: bid 5 or pass", "bid 5"]), []
    state = position("medici")
    action = baselines.TextBot(lambda prompt: prompts.append(prompt) or next(answers)).act(state)
    assert state.game.action_name(action) == "bid 5"
    assert prompts[0] == baselines.prompt(state)
    assert "you have only 40 florins" in prompts[1].removeprefix(prompts[0])
    assert "not the name of one move" in prompts[2].removeprefix(prompts[1])


def test_it_then_fails_as_any_bot_does():
    game, prompts = envs.load("medici", 2), []
    bot = baselines.TextBot(lambda prompt: prompts.append(prompt) or "No idea.", tries=2)
    with pytest.raises(baselines.BotError, match=r"no legal move in 2 tries.*No idea.*states no move"):
        baselines.evaluate(game, bot, "random", 2)
    assert len(prompts) == 2
    result = baselines.evaluate(game, bot, "random", 2, on_error="random")
    assert 2 * result.errors == len(prompts) - 2 > 0
    with pytest.raises(baselines.BotError, match="ask must return text, not None"):
        baselines.evaluate(game, baselines.TextBot(lambda prompt: None), "random", 2)


def test_a_failure_of_ask_is_never_replaced_by_a_random_move():
    def ask(prompt):
        raise ConnectionError("the server is down")

    with pytest.raises(baselines.BotError, match="ConnectionError: the server is down"):
        baselines.evaluate(envs.load("medici", 2), baselines.TextBot(ask), "random", 2, on_error="random")


def test_games_wait_side_by_side_to_the_same_result():
    game, together, arrived = envs.load("medici", 2), threading.Barrier(3), set()

    def ask(prompt):
        if threading.get_ident() not in arrived:
            arrived.add(threading.get_ident())
            together.wait(60)
        return first_legal(prompt)

    with ThreadPoolExecutor(3) as threads:
        result = baselines.evaluate(game, baselines.TextBot(ask), "random", 6, executor=threads)
    assert result == baselines.evaluate(game, baselines.TextBot(first_legal), "random", 6)


def test_the_exchanges_are_kept_with_the_record(tmp_path):
    asked = []

    def ask(prompt):
        asked.append((prompt, first_legal(prompt) if len(asked) % 5 else "Let me think."))
        return asked[-1][1]

    game, bot = envs.load("medici", 3), baselines.TextBot(ask, keep_exchanges=True)
    envs.write_records(tmp_path / "games.jsonl", baselines.play_records(game, [bot, "random", bot], games=2))
    records = list(envs.read_records(tmp_path / "games.jsonl"))
    exchanges = [each for record in records for each in baselines.TextBot.exchanges(record)]
    assert [(each["prompt"], each["answer"]) for each in exchanges] == asked
    assert len(json.dumps(records)) < sum(len(prompt) for prompt, _ in asked) / 2
    last = exchanges[-1]
    assert records[-1]["moves"][last["move"]] == [last["seat"], last["answer"].removeprefix("Move: ").strip()]
    assert envs.replay(records[0]).is_over
    assert "exchanges" not in next(baselines.play_records(game, baselines.TextBot(first_legal)))


def test_stored_exchanges_still_open():
    [record] = envs.read_records(ROOT / "tests/fixtures/exchanges-1.json.gz")
    first, second, *others = baselines.TextBot.exchanges(record)
    assert [(each["move"], each["seat"], each["answer"]) for each in (first, second)] == [
        (1, 0, "Let me think."),
        (1, 0, "Move: pass"),
    ]
    assert all("# Medici" in each["prompt"] and "Move:" in each["prompt"] for each in (first, second, *others))
    assert envs.replay(record).is_over

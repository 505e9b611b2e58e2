import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import ROOT, every_game, mid_game, random_game, run_python

from florentine import baselines, envs
from florentine.baselines.bots.answers import read_move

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
            "bid 12",
            "I think I'll bid 12.",
            "**BID  12**",
            "`bid 12`",
            "bid **12** florins",
            "'bid 12'",
            "```\nbid 12\n```",
            "## Move\n\nbid 12",
            '{"move": "bid 12", "reason": "I would pass otherwise"}',
            '```json\n{"thoughts": "bid 3 or pass", "action": "bid_12"}\n```',
            '{"action": "bid", "amount": 12}',
            '{"result": {"move": "bid\\u002012"}}',
            '["bid 12"]',
            '{"play": "bid 12", "reasoning": "bid 4 is low"}',
            "Answer: pass. Hmm, bid 12",
            "I could pass, but maybe bid 12 is better.",
            "{'move': 'bid 12'}",
            "<think>bid 3? or pass</think>bid 12",
            "maybe pass\n</think>\nbid 12",
            "bid 12 <think>or should I pass",
            "<answer>bid 12</answer>",
            r"\boxed{\text{bid 12}}",
            "I could pass, but I will bid 12.",
            "bid 1... no wait, bid 12",
            "pass\nbid 12",
            "bid 99 is too much. bid 12",
            "Pass is weak. Bid 12 is best.",
            "Should I pass or bid 5? Neither: bid 12.",
            "I can pass or bid 12, and I choose bid 12",
            "- pass: safe\n- bid 5: cheap\n\nMove: bid 12",
            "I bid 12 rather than pass.",
            "bid 12, not bid 13",
            "I bid 12 because seat 2 will pass.",
            "I bid 12, since if I pass I lose the lot.",
            "I bid 12. The highest bid is low.",
            "Seat 1 will bid 12.",
            "**Move:** bid 12\n\nA later pass costs nothing.",
            "Move: pass\n\nActually, bid 12 is better.",
            "Move: pass\nFinal answer: bid 12",
            "Answer: I would like to bid 12, 2 more than last time.",
            "ｂｉｄ\N{NO-BREAK SPACE}１２",
        ],
        "pass": ["Pass.", "I could bid 5, but I'll pass", "I can't bid 41, so I pass", "I pass. Seat 2 may bid 7."],
    },
    "princes": {
        "build tower": ["I will build the tower.", "Move: build tower\nIt helps my astronomer to work."],
        "end turn": ["I'll end my turn"],
    },
    "florence": {
        "pass 3": ["pass 3", "I pass at 3.", "Move: pass 3, ahead of Cosimo's stop"],
        "move debutante 6-5": ["Move: move debutante 6-5", "move debutante 6–5", "I move my debutante from 6 to 5"],
    },
}
REFUSED = {
    "medici": {
        "states no move": [
            "",
            "Hmm.",
            "outbid 5, bypass",
            "<think>bid 5",
            "I won't pass",
            "Seat 2 will pass",
            "pass. No, don't pass",
        ],
        "one of several": [
            "bid 5 or bid 6",
            "bid 5 or 6",
            "Maybe bid 5, maybe bid 6",
            "I'm torn between pass and a bid of 6",
            "I will pass. Perhaps bid 5 is better.",
            "bid 5, 6 or 7",
            "bid 5/bid 6",
            "bid 5, bid 6",
            "`pass` and `bid 6`",
            "I will either pass or else just bid 6",
            "I'll bid 5. Or maybe pass.",
            "Move: bid 5 or bid 6",
            '{"move": ["bid 5", "pass"]}',
            "* bid 5: cheap\n* bid 6: safer",
        ],
        "no move of this game": [
            "pass 3",
            "bid 5.5",
            "bid 1,000",
            "bid 5-6",
            "bid 1..40",
            "I could bid 5, but I bid 999",
            "Not pass. Or, well, pass is dull. I bid five",
            "pass is dull, so bid -5",
            "I could pass.\nMove: surrender",
            '{"reason": "pass", "move": 7}',
        ],
        "only 40 florins": ["I thought of bid 5. I will bid 41.", "pass\nbid 41"],
        "must bid or pass": ["bid 5 is dear. draw"],
        "longer than the limit": ["pass " * 30_000],
    },
    "princes": {
        "one of several": ["build tower or chapel", "build tower, then end turn"],
        "no move of this game": [
            "build tower is dear, so I will build castle",
            "add per-builder-or",
            "build tower is dear. Build castle.",
        ],
    },
    "florence": {"no move of this game": ["dispatch 1 is dear. I pass.", "pass 31", "pass 3. No: move debutante 6-7"]},
}


def cases(table):
    return [(name, key, text) for name, groups in table.items() for key, texts in groups.items() for text in texts]


@pytest.mark.parametrize(("name", "move", "answer"), cases(UNDERSTOOD), ids=lambda value: value[:40])
def test_the_last_move_stated_is_the_answer(name, move, answer):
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


def test_it_asks_again_with_the_reason():
    answers, prompts = iter(["bid 41", "bid 5 or pass", "bid 5"]), []
    state = position("medici")
    action = baselines.TextBot(lambda prompt: prompts.append(prompt) or next(answers)).act(state)
    assert state.game.action_name(action) == "bid 5"
    assert prompts[0] == baselines.prompt(state)
    assert "you have only 40 florins" in prompts[1].removeprefix(prompts[0])
    assert "one of several" in prompts[2].removeprefix(prompts[1])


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


def test_the_example_plays_through_a_chat_server():
    requests = []

    class Chat(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append((self.path, body["model"], self.headers["Authorization"]))
            prompt = body["messages"][0]["content"]
            answer = first_legal(prompt) if "legal moves" in prompt else None
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"role": "assistant", "content": answer}}]}).encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Chat) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1/"
        words = f"medici --url {url} --model tiny --players 2 --games 4 --against random"
        try:
            out = run_python(ROOT / "examples/chat_model.py", *words.split(), CHAT_API_KEY="key", no_proxy="127.0.0.1")
        finally:
            server.shutdown()
    assert "tiny against 1 x random-v0, 4 games" in out
    assert "failed" not in out
    assert set(requests) == {("/v1/chat/completions", "tiny", "Bearer key")}

"""Seats a language model that is served with the usual chat-completions protocol.

    python examples/chat_model.py medici --url http://127.0.0.1:8000/v1 --model NAME --games 40

A server that wants a key gets the environment variable CHAT_API_KEY.
"""

import argparse
import json
import os
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from florentine import baselines, envs


def chat(url: str, model: str, prompt: str) -> str:
    body = {"model": model, "messages": [{"role": "user", "content": prompt}]}
    request = urllib.request.Request(
        f"{url.rstrip('/')}/chat/completions", json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    if key := os.environ.get("CHAT_API_KEY"):
        request.add_unredirected_header("Authorization", f"Bearer {key}")
    with urllib.request.urlopen(request, timeout=600) as response:
        return json.load(response)["choices"][0]["message"]["content"] or ""


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure a language model against a packaged bot.")
    parser.add_argument("game")
    parser.add_argument("--url", required=True, help="the server's address, up to but without /chat/completions")
    parser.add_argument("--model", required=True)
    parser.add_argument("--players", type=int, default=4)
    parser.add_argument("--against", default="heuristic")
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--threads", type=int, default=8, help="games that wait for the model side by side")
    arguments = parser.parse_args()

    ask = partial(chat, arguments.url, arguments.model)
    try:
        ask("Say hello.")  # or a wrong address would be measured as a bot whose every move fails
    except (OSError, ValueError, LookupError) as error:
        parser.exit(1, f"{arguments.url} gave no chat answer: {error!r}\n")
    game, bot = envs.load(arguments.game, arguments.players), baselines.TextBot(ask, arguments.model)
    with ThreadPoolExecutor(arguments.threads) as threads:
        print(baselines.evaluate(game, bot, arguments.against, arguments.games, executor=threads, on_error="random"))


if __name__ == "__main__":
    main()

"""Seats a language model that is served with the usual chat-completions protocol. It needs `pip install openai`.

    python examples/chat_model.py medici --url http://127.0.0.1:8000/v1 --model NAME --games 40

A server that wants a key gets the environment variable CHAT_API_KEY.
"""

import argparse
import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import openai

from florentine import baselines, envs

CUT_OFF = "(cut off at the limit of tokens)"  # in place of an answer whose "bid 1" may have been "bid 12"


def connect(url: str, retries: int) -> openai.OpenAI:
    for name in [name for name in os.environ if name.startswith("OPENAI_")]:
        del os.environ[name]  # or the client would send your account there to this server
    return openai.OpenAI(base_url=url, api_key=os.environ.get("CHAT_API_KEY") or "none", max_retries=retries)


def chat(client: openai.OpenAI, model: str, prompt: str) -> str:
    """The model's answer. A failure of the server raises, which stops the measurement."""
    reply = client.chat.completions.create(model=model, messages=[{"role": "user", "content": prompt}])
    choices = getattr(reply, "choices", None)
    if not choices or choices[0].finish_reason in ("error", "abort"):  # some servers fail with the status 200
        raise RuntimeError(f"the server gave no answer: {reply}")
    if choices[0].finish_reason == "length":
        return CUT_OFF
    content = choices[0].message.content or ""
    if isinstance(content, list):  # of parts, some of which may be thoughts
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return content


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure a language model against a packaged bot.")
    parser.add_argument("game")
    parser.add_argument("--url", required=True, help="the server's address, up to but without /chat/completions")
    parser.add_argument("--model", required=True)
    parser.add_argument("--players", type=int, default=4)
    parser.add_argument("--against", default="heuristic")
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--threads", type=int, default=8, help="games that wait for the model side by side")
    parser.add_argument("--retries", type=int, default=8, help="of a request, when the server is busy or down")
    arguments = parser.parse_args()
    if not arguments.url.lower().startswith(("http://", "https://")):
        parser.error("--url must start with http:// or https://")

    bot = baselines.TextBot(partial(chat, connect(arguments.url, arguments.retries), arguments.model), arguments.model)
    try:
        game = envs.load(arguments.game, arguments.players)
        with ThreadPoolExecutor(arguments.threads) as pool:
            print(baselines.evaluate(game, bot, arguments.against, arguments.games, executor=pool, on_error="random"))
    except envs.FlorentineError as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()

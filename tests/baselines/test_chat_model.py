"""The example that seats a chat model, against a mock server on 127.0.0.1."""

import json
import os
import re
import runpy
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import ROOT

pytest.importorskip("openai")


def first_legal(prompt):
    return "Move: pass" if "\n- pass" in prompt else "Move: stop" if "\n- stop" in prompt else "Move: draw"


def saying(content, finish_reason="stop"):
    return 200, {"choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}]}


@pytest.fixture
def requests():
    return []


@pytest.fixture
def play(monkeypatch, capsys, requests):
    """Runs the example against a function from a prompt to a status and a body. Returns its status and output."""

    def play(respond):
        class Chat(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                requests.append((self.path, body["model"], self.headers))
                status, reply = respond(body["messages"][0]["content"])
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Retry-After-Ms", "1")
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

            def log_message(self, *arguments):
                pass

        variables = {"CHAT_API_KEY": "key", "OPENAI_ORG_ID": "secret", "no_proxy": "127.0.0.1"}
        monkeypatch.setattr(os, "environ", os.environ | variables)
        with ThreadingHTTPServer(("127.0.0.1", 0), Chat) as server:
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            words = f"medici --url http://127.0.0.1:{server.server_port}/v1/ --model tiny --players 2 --games 2"
            monkeypatch.setattr(sys, "argv", ["chat_model.py", *words.split(), "--against", "random", "--threads", "1"])
            try:
                runpy.run_path(str(ROOT / "examples/chat_model.py"), run_name="__main__")
            except SystemExit as stop:
                return stop.code, "".join(capsys.readouterr())
            finally:
                server.shutdown()
        return 0, capsys.readouterr().out

    return play


def test_a_busy_server_and_content_in_parts_change_nothing(play, requests):
    def busy(prompt):
        parts = [{"type": "thinking", "thinking": "Move: bid 1"}, {"type": "text", "text": first_legal(prompt)}]
        return (429, {"error": {"message": "slow down"}}) if len(requests) % 2 else saying(parts)

    status, out = play(lambda prompt: saying(first_legal(prompt)))
    assert (status, "tiny against 1 x random-v0, 2 games" in out, "failed" in out) == (0, True, False)
    assert play(busy) == (0, out)
    assert {(path, model, headers["Authorization"]) for path, model, headers in requests} == {
        ("/v1/chat/completions", "tiny", "Bearer key")
    }
    assert not any("secret" in str(headers) for *_, headers in requests)


@pytest.mark.parametrize("status", [400, 429, 200])
def test_a_failure_of_the_server_stops_it_with_the_message(play, requests, status):
    failure = status, {"error": {"message": "the prompt is too long"}}
    code, out = play(lambda prompt: failure if len(requests) > 3 else saying(first_legal(prompt)))
    assert (code, "the prompt is too long" in out, "win share" in out) == (1, True, False)


@pytest.mark.parametrize("answer", [lambda _: saying(None), lambda prompt: saying(first_legal(prompt), "length")])
def test_an_answer_that_is_null_or_cut_off_is_a_failed_move(play, requests, answer):
    status, out = play(lambda prompt: answer(prompt) if len(requests) <= 3 else saying(first_legal(prompt)))
    assert status == 0
    assert re.search(r"\b1\b[^\n]*failed", out)

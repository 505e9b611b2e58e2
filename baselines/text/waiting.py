"""Waiting for an async function from code that is not async."""

import asyncio
import os
import threading
from collections.abc import Awaitable
from functools import cache
from typing import Any

_starting = threading.Lock()


def wait_for(answer: Awaitable[Any]) -> Any:
    """What an awaitable comes to.

    All are run in one event loop with a thread of its own. `asyncio.run` would fail in a notebook, which has a loop
    running, and would close the loop that a client keeps its connections in.
    """
    with _starting:
        loop = _loop_of(os.getpid())
    future = asyncio.run_coroutine_threadsafe(_outcome(answer), loop)
    try:
        outcome = future.result()
    finally:
        future.cancel()  # after Ctrl-C, nobody is waiting for it
    if isinstance(outcome, SystemExit | KeyboardInterrupt):
        raise outcome
    return outcome


async def _outcome(answer: Awaitable[Any]) -> Any:
    try:
        return await answer
    except (SystemExit, KeyboardInterrupt) as stop:  # which would end the loop, and leave the caller waiting
        return stop


@cache
def _loop_of(process: int) -> asyncio.AbstractEventLoop:
    """A forked process has lost its parent's thread, and needs its own."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="florentine-ask", daemon=True).start()
    return loop

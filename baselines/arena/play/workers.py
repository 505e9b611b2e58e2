"""Running tasks in this process, in workers of our own, or on a user's executor."""

import pickle
from collections.abc import Callable, Collection, Iterator, Mapping
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import nullcontext, suppress
from functools import cached_property
from queue import Empty, SimpleQueue
from typing import Any

from threadpoolctl import threadpool_limits

from florentine.envs import FlorentineError
from florentine.envs.util.checks import first_line
from florentine.envs.util.child_processes import worker_pool
from florentine.envs.util.portable import install, pack, unimportable

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Portable:
    """A bot that any executor can send, even one that knows only the standard pickle. It is packed once."""

    def __init__(self, name: str, value: Any) -> None:
        self.name, self.value = name, value

    @cached_property
    def packed(self) -> bytes:
        try:
            return pack((unimportable([self.value] if isinstance(self.value, str) else []), self.value))
        except Exception as error:
            raise FlorentineError(
                f"the bot {self.name!r} cannot be sent to a worker ({error}); "
                "name it as module:attribute, or use one worker"
            ) from error


def run_tasks(
    function: Callable[..., Any],
    tasks: Mapping[int, tuple[Any, ...]],
    finish: Callable[[int, Any], None],
    workers: int,
    executor: Executor | None,
) -> None:
    """Hand `finish` the number and result of each task as it ends. A task is a list of bots, and other arguments.

    Of the tasks that fail, the one with the lowest number is raised, so that the error does not depend on timing.
    """
    if executor is None and min(workers, len(tasks)) <= 1:
        with threadpool_limits(1, "blas"):  # as in a worker; on a busy machine, more threads cost four times the CPU
            for number, (bots, *arguments) in tasks.items():
                finish(number, function([bot.value for bot in bots], *arguments))
        return
    shares_memory = isinstance(executor, ThreadPoolExecutor)
    sent: dict[int, tuple[Any, ...]] = {
        number: (function, [bot.value for bot in bots], *arguments)
        if shares_memory
        else (_unpack_and_call, function, [bot.packed for bot in bots], *arguments)
        for number, (bots, *arguments) in tasks.items()
    }
    with worker_pool(min(workers, len(tasks)), ONE_THREAD) if executor is None else nullcontext(executor) as pool:
        futures: dict[Future[Any], int] = {}
        failures, waiting = {}, set(tasks)
        try:
            for number, call in sent.items():
                futures[pool.submit(*call)] = number
            for future in _as_completed(futures):
                number = futures[future]
                waiting.remove(number)
                if (failure := future.exception()) is None:
                    finish(number, future.result())
                else:
                    failures[number] = failure
                if failures and min(failures) < min(waiting, default=max(tasks) + 1):
                    raise _explained(failures[min(failures)], tasks[min(failures)][0])
        except BrokenExecutor as error:  # a worker died before all the tasks were handed out
            raise _explained(error, tasks[min(waiting)][0]) from error
        finally:
            if executor is not None:  # our own workers are ended instead
                for future in futures:
                    future.cancel()


def _as_completed(futures: Collection[Future[Any]]) -> Iterator[Future[Any]]:
    """As the standard `as_completed`, but in short waits, because on Windows Ctrl-C interrupts no wait for a lock."""
    ended: SimpleQueue[Future[Any]] = SimpleQueue()
    for future in futures:
        future.add_done_callback(ended.put)
    left = len(futures)
    while left:
        with suppress(Empty):
            yield ended.get(timeout=0.2)
            left -= 1


def _unpack_and_call(function: Callable[..., Any], bots: list[bytes], *arguments: Any) -> Any:
    unpacked = [pickle.loads(bot) for bot in bots]
    for named, _ in unpacked:
        install(named)
    return function([bot for _, bot in unpacked], *arguments)


def _explained(failure: BaseException, bots: list[Portable]) -> BaseException:
    if isinstance(failure, FlorentineError | KeyboardInterrupt):
        return failure
    error = FlorentineError(
        f"a worker crashed or could not load a bot, and games between {', '.join(repr(bot.name) for bot in bots)} "
        f"were not finished ({type(failure).__name__}: {first_line(failure)}); try one worker"
    )
    error.__cause__ = failure
    return error

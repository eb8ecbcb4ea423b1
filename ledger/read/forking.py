"""Spreading pure work over the cores, by forks of this process."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import BinaryIO

import orjson

_MOST_PROCESSES = 8


def in_forks(work: Callable[[str], str], items: Sequence[str]) -> dict[str, str]:
    """`work` for each item. A fork that fails leaves its items out, and the caller has to do those."""
    count = 1
    if sys.platform == "linux" and threading.active_count() == 1:
        count = min(len(os.sched_getaffinity(0)), _MOST_PROCESSES)
    with ExitStack() as stack:
        pipes = []
        with suppress(OSError):
            for place in range(1, count):
                pipes.append(_start(work, items[place::count], stack))
        done = {item: work(item) for item in items[::count]}
        for pipe in pipes:
            with suppress(orjson.JSONDecodeError):
                done |= orjson.loads(pipe.read())
    return done


def _start(work: Callable[[str], str], items: Sequence[str], stack: ExitStack) -> BinaryIO:
    """The pipe on which a new fork answers. Leaving `stack` ends the fork."""
    assert sys.platform == "linux"
    reading, writing = os.pipe()
    pipe = stack.enter_context(open(reading, "rb"))  # noqa: SIM115
    with open(writing, "wb") as answer:
        if not (child := os.fork()):
            try:
                pipe.close()
                answer.write(orjson.dumps({item: work(item) for item in items}))
                answer.flush()
            finally:
                os._exit(0)
    stack.callback(_end, child)
    return pipe


def _end(child: int) -> None:
    with suppress(OSError):
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)

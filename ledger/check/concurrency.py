"""Work that a check starts beside itself. It has to finish, and none of its exceptions may get lost."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

from ledger.check.finding import ComparisonFailed, GaveUp
from ledger.check.source import is_users

_threads: list[Any] = []
_futures: dict[Any, None] = {}  # until they are asked for their result
_pool_results: dict[Any, None] = {}  # the same, of `multiprocessing`
_uncaught: list[BaseException] = []


def forget() -> None:
    for kept in (_threads, _futures, _pool_results, _uncaught):
        kept.clear()


def lost_exceptions() -> list[BaseException]:
    """Wait for the work, and give the exceptions that reached nobody."""
    while _threads:
        _threads.pop().join()
    lost = list(_uncaught)
    for future in list(_futures):
        if not future.cancelled() and (error := future.exception()):
            lost.append(error)
    for result in list(_pool_results):
        try:
            _collect(result)
        except sys.modules["multiprocessing"].TimeoutError:
            lost.append(RuntimeError("the pool's work was left unfinished. Wait for its results."))
        except Exception as error:
            lost.append(error)
    forget()
    return [
        error for error in lost if not isinstance(error, ComparisonFailed | GaveUp)
    ]  # those are on record


def _collect(result: Any) -> None:
    if hasattr(result, "get"):
        result.get(timeout=0)
        return
    with suppress(StopIteration):
        while True:
            result.next(timeout=0)


def _before(owner: type, name: str, see: Callable[[Any], object]) -> None:
    method = getattr(owner, name)

    @wraps(method)
    def seen(self: Any, *args: Any, **options: Any) -> Any:
        see(self)
        return method(self, *args, **options)

    setattr(owner, name, seen)


def _after(owner: type, name: str, see: Callable[[Any], object]) -> None:
    """`see` gets the result of each call that the user's own code makes."""
    method = getattr(owner, name)

    @wraps(method)
    def seen(*args: Any, **options: Any) -> Any:
        result = method(*args, **options)
        caller = sys._getframe(1)
        while caller.f_back and caller.f_globals.get("__name__", "").startswith(("concurrent.", __name__)):
            caller = caller.f_back
        if _is_own_work(caller):
            see(result)
        return result

    setattr(owner, name, seen)


def _is_own_work(caller: Any) -> bool:
    """A library answers for the pools that it runs itself. pytest rewrites the modules that it loads."""
    return is_users(caller) or "@pytest_ar" in caller.f_globals


def watch_threads(threading: Any) -> None:
    def started(thread: Any) -> None:
        if not thread.daemon and _is_own_work(sys._getframe(2)):
            _threads.append(thread)

    threading.excepthook = lambda failure: _uncaught.append(failure.exc_value)
    _before(threading.Thread, "start", started)


def watch_futures(futures: Any) -> None:
    for name in ("result", "exception"):
        _before(futures.Future, name, lambda future: _futures.pop(future, None))


def watch_executor(executor: type) -> None:
    _after(executor, "submit", _futures.setdefault)


def watch_pools(pools: Any) -> None:
    def started(result: Any) -> None:
        if hasattr(result, "get") or hasattr(result, "next"):
            _pool_results[result] = None

    for name in ("apply_async", "map_async", "starmap_async", "imap", "imap_unordered"):
        _after(pools.Pool, name, started)
    _before(pools.AsyncResult, "get", lambda result: _pool_results.pop(result, None))
    _before(pools.IMapIterator, "__next__", lambda result: _pool_results.pop(result, None))


def watch_tasks(asyncio: Any) -> None:
    handle = asyncio.BaseEventLoop.default_exception_handler

    def noted(loop: Any, context: dict[str, Any]) -> None:
        _uncaught.extend(filter(None, [context.get("exception")]))
        handle(loop, context)

    asyncio.BaseEventLoop.default_exception_handler = noted

"""Seeing a check draw random numbers, from Python, NumPy, JAX or whatever is built on them."""

import _thread
import sys
from collections.abc import Callable
from functools import wraps
from types import FrameType
from typing import Any

from ledger.check.finding import ChangedLibrary
from ledger.check.source import is_users, lines_of, stack_from

# These draw for their own ends, such as a name or a faster route to the same exact answer.
_DETERMINISTIC = ("ledger", "multiprocessing", "sympy", "tempfile", "uuid")
_CONDUITS = ("random", "secrets", "ledger.run.worker.observer")  # these draw for their callers

_in_check = False
_drew = False
_plain: list[tuple[Any, str, Any]] = []  # the functions of `random` that are replaced, and where
_at_import: dict[str, set[int]] = {}  # for each of the user's modules, the top-level lines that drew


def begin(*, watch: bool) -> None:
    """A check starts. Watching slows its draws, so it ends for good unless the grade depends on it."""
    global _in_check, _drew
    _in_check, _drew = True, not watch
    while _plain and not watch:
        setattr(*_plain.pop())


def end(function: Any = None) -> bool:
    """Whether `function` drew as it ran, or uses what was drawn as its module was imported."""
    global _in_check
    _in_check = False
    return _drew or (bool(_at_import) and _uses_drawn_data(function))


def note_draw() -> None:
    global _drew
    _drew = True


def _see(frame: FrameType | None) -> None:
    while frame and frame.f_globals.get("__name__") in _CONDUITS:
        frame = frame.f_back
    if not frame or _is_incidental(frame):
        return
    stack = list(stack_from(frame))
    depth = next((depth for depth, caller in enumerate(stack) if is_users(caller)), 0)
    library_loads = any(caller.f_code.co_name == "<module>" for caller in stack[:depth])
    if library_loads or (depth and _is_incidental(stack[depth - 1])):
        return
    note_draw()
    for caller in stack:
        if caller.f_code.co_name == "<module>" and is_users(caller):
            _at_import.setdefault(caller.f_globals["__name__"], set()).add(caller.f_lineno)


def _is_incidental(frame: FrameType) -> bool:
    module = frame.f_globals.get("__name__", "")
    if module.partition(".")[0] not in _DETERMINISTIC or is_users(frame):
        return False
    name = f"{module}.{frame.f_code.co_qualname}".lower()
    return not (module.startswith("sympy") and ("rand" in name or "sympy.stats" in name))


def _watched(draw: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(draw)
    def watched(*args: Any, **options: Any) -> Any:
        if not (_in_check and _drew):
            _see(sys._getframe(1))
        return draw(*args, **options)

    return watched


def watch_python(random: Any) -> None:
    """Every method of a generator draws through `random` or `getrandbits`."""
    if _in_check and _drew:
        return
    for owner in (random, random.Random):
        for name in ("random", "getrandbits"):
            _plain.append((owner, name, getattr(owner, name)))
            setattr(owner, name, _watched(getattr(owner, name)))


def watch_system(os: Any) -> None:
    """`SystemRandom` draws through a reference that `random` took as it loaded."""
    plain, os.urandom = os.urandom, _watched(os.urandom)
    held = getattr(sys.modules.get("random"), "__dict__", {})
    held.update({name: os.urandom for name, value in held.items() if value is plain})


def watch_jax(random: Any) -> None:
    random.key, random.PRNGKey = _watched(random.key), _watched(random.PRNGKey)


class _WatchedLock(_thread.RLock):  # type: ignore[misc]
    def __enter__(self) -> Any:  # type: ignore[override]
        if not (_in_check and _drew):
            _see(sys._getframe(1))
        return self.acquire()


def _new_lock() -> Any:
    return _thread.RLock() if _in_check and _drew else _WatchedLock()


def watch_numpy(random: Any) -> None:
    """NumPy draws in compiled code, under a lock that each generator makes for itself."""
    for name in ("Lock", "RLock"):
        setattr(random.bit_generator, name, _WatchedLock)
    generator = random.MT19937(0)
    if not isinstance(generator.lock, _WatchedLock):
        raise ChangedLibrary("NumPy", "see what draws random numbers")
    random.set_bit_generator(generator)
    for name in ("Lock", "RLock"):
        setattr(random.bit_generator, name, _new_lock)


def _uses_drawn_data(function: Any) -> bool:
    """Follows the names that a drawing statement binds or fills, through the module's other statements."""
    import ast

    namespace = getattr(function, "__globals__", {})
    if not (lines := lines_of(namespace)):
        return False
    drawing_lines = _at_import.get(namespace["__name__"], ())
    drawing_modules = {name.rpartition(".")[2] for name in _at_import}
    drawn: set[str] = set()
    statements = []
    for statement in ast.parse("\n".join(lines)).body:
        span = range(statement.lineno, (statement.end_lineno or 0) + 1)
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names:
                if drawing_modules & {*f"{getattr(statement, 'module', '')}.{alias.name}".split(".")}:
                    drawn.add(alias.asname or alias.name.partition(".")[0])
            continue
        read, bound = _names(statement, namespace)
        statements.append((read, bound))
        if any(line in span for line in drawing_lines):
            drawn |= bound
    while more := {name for read, bound in statements if read & drawn for name in bound} - drawn:
        drawn |= more
    return function.__qualname__.partition(".")[0] in drawn


def _names(statement: Any, namespace: dict[str, Any]) -> tuple[set[str], set[str]]:
    """The global names that a top-level statement reads, and those that it binds or may fill."""
    import ast

    nodes = list(ast.walk(statement))
    read = {node.id for node in nodes if isinstance(node, ast.Name)}
    bound = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return read - bound - {node.arg for node in nodes if isinstance(node, ast.arg)}, {statement.name}
    if isinstance(statement, ast.Assign) and all(
        isinstance(target, ast.Name) for target in statement.targets
    ):
        return read, {getattr(target, "id", "") for target in statement.targets}
    return read, bound | {name for name in read if type(namespace.get(name)).__hash__ is None}

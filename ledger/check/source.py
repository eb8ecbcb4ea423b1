"""The user's code as it was written: a function's text, and the functions that it reaches."""

import sys
from collections.abc import Iterator
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple

_TOLERANT_NAMES = frozenset(("allclose", "isclose", "almosteq", "approx", "array_equal"))


def unwrapped(function: Any) -> Any:
    """The function as its author wrote it, below its decorators."""
    hypothesis = getattr(function, "hypothesis", None)
    inner = hypothesis.inner_test if hypothesis else getattr(function, "__wrapped__", None)
    return unwrapped(inner) if inner else function


def lines_of(namespace: dict[str, Any]) -> list[str] | None:
    """Set only for the user's modules, by the worker that compiled them."""
    return getattr(namespace.get("__loader__"), "compiled_source", None)


def is_users(frame: FrameType) -> bool:
    return lines_of(frame.f_globals) is not None


def stack_from(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


class Source(NamedTuple):
    code: CodeType
    lines: list[str]

    @classmethod
    def of(cls, function: Any) -> "Source | None":
        if not isinstance(function, FunctionType):
            return None
        code, lines = function.__code__, lines_of(function.__globals__)
        if not (lines and code.co_filename == function.__globals__.get("__file__")):
            return None
        return cls.within(lines, code)

    @classmethod
    def within(cls, module_lines: list[str], code: CodeType) -> "Source":
        last = max([end or 0 for _, end, _, _ in code.co_positions()])
        return cls(code, module_lines[code.co_firstlineno - 1 : last])

    def contains(self, other: "Source") -> bool:
        offset = other.code.co_firstlineno - self.code.co_firstlineno
        same_file = self.code.co_filename == other.code.co_filename
        return same_file and 0 <= offset <= len(self.lines) - len(other.lines)


class Habits(NamedTuple):
    """What may hide behind a truth value or a count that a check hands over."""

    calls_allclose: bool
    writes_floats: bool


def habits_of(function: Any) -> Habits:
    """Judged by `function` and by the user's functions that it names."""
    names: set[str] = set()
    floats = False
    seen: set[object] = set()
    pending = [function]
    while pending:
        if not isinstance(function := pending.pop(), FunctionType) or function in seen:
            continue
        seen.add(function)
        codes = _nested(function.__code__)
        own = {name for code in codes for name in code.co_names}
        names |= own
        values = [function.__globals__[name] for name in own if name in function.__globals__]
        for value in values:  # grows, for `helpers.same()`
            if isinstance(value, ModuleType) and lines_of(vars(value)) and value not in seen:
                seen.add(value)
                values += [vars(value)[name] for name in own if name in vars(value)]
            elif isinstance(value, FunctionType) and _is_from_users_module(value):
                pending.append(unwrapped(value))
        values += [constant for code in codes for constant in code.co_consts]
        floats = floats or any(isinstance(value, float) for value in values)
    return Habits(not names.isdisjoint(_TOLERANT_NAMES), floats)


def _is_from_users_module(function: FunctionType) -> bool:
    return lines_of(getattr(sys.modules.get(function.__module__), "__dict__", {})) is not None


def _nested(code: CodeType) -> list[CodeType]:
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [code, *(deeper for one in inner for deeper in _nested(one))]

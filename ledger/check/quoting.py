"""What the report quotes of a comparison: its text, its helpers, and the case of the loops around it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from types import FrameType
from typing import Any, NamedTuple

from ledger.check.source import Source, lines_of

_LONGEST_CALL, _LONGEST_VALUE = 400, 40


class Quotation(NamedTuple):
    call: str = ""  # on one line
    functions: tuple[Source, ...] = ()  # the user's, from the check down to the one that compares


def quote(caller: FrameType) -> Quotation:
    functions = [Source.within(lines, frame.f_code) for frame, lines in _users_frames(caller)]
    return Quotation(_call(caller), tuple(reversed(functions)))


def helpers(check: Source | None, quotations: Iterable[Quotation]) -> list[Source]:
    """Each quoted function once, less those that stand inside the check or inside another."""
    shown = [check] if check else []
    for function in (function for quotation in quotations for function in quotation.functions):
        if not any(other.contains(function) for other in shown):
            shown.append(function)
    return shown[1:] if check else shown


def loop_case(caller: FrameType) -> str:
    """Such as "n = 3, k = 1": the variables of the loops around a call, outermost first."""
    case = {}
    for frame, lines in reversed(list(_users_frames(caller))):
        for first, last, name in _loops("\n".join(lines)):
            in_the_loop = frame.f_code.co_firstlineno <= first <= frame.f_lineno <= last
            if in_the_loop and name in frame.f_locals and (text := _brief(frame.f_locals[name])):
                case[name] = text
    return ", ".join(f"{name} = {text}" for name, text in case.items())


def _lines(frame: FrameType) -> list[str] | None:
    if frame.f_code.co_filename != frame.f_globals.get("__file__"):
        return None
    return lines_of(frame.f_globals)


def _users_frames(frame: FrameType | None) -> Iterator[tuple[FrameType, list[str]]]:
    while frame:
        if lines := _lines(frame):
            yield frame, lines
        frame = frame.f_back


def _call(frame: FrameType) -> str:
    first, last, start, end = next(islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
    if not (first and (lines := _lines(frame))):
        return ""
    rows = [line.encode() for line in lines[first - 1 : last]]  # columns count bytes
    rows[-1] = rows[-1][:end]
    rows[0] = rows[0][start:]
    text = " ".join(row.decode().partition("  # ")[0].strip() for row in rows)
    if len(rows) > 1:
        text = re.sub(r"(?<=[(\[]) |,? (?=[)\]])", "", text)
    return text if len(text) <= _LONGEST_CALL else text[: _LONGEST_CALL - 1] + "…"


@cache
def _loops(source: str) -> list[tuple[int, int, str]]:
    """The first line, the last line and each variable of every loop, in order."""
    import ast

    found = []
    for node in ast.walk(ast.parse(source)):
        loops = [node] if isinstance(node, ast.For) else getattr(node, "generators", ())
        span: Any = node
        for part in (part for loop in loops for part in ast.walk(loop.target)):
            if isinstance(part, ast.Name) and part.id != "_":
                found.append((span.lineno, span.end_lineno, part.id))
    return sorted(found, key=lambda loop: loop[0])


def _brief(value: object) -> str:
    """Empty if the value has no short text that is the same in every run."""
    try:
        text = repr(value) if isinstance(value, str) else str(getattr(value, "__name__", value))
    except Exception:  # the user's own `__str__` must not turn a refutation into an error
        return ""
    return text if len(text) <= _LONGEST_VALUE and text.isprintable() and " at 0x" not in text else ""

r"""`\iffalse` and `\newif` switches. Where a condition cannot be decided, both branches are read."""

import re

from ledger.tex.stream import Stream
from ledger.tex.tokens import Token, UnreadableManuscript

_PRIMITIVE = re.compile(
    r"\\if(x|num|dim|odd|case|cat|defined|csname|[hvm]mode|inner|void|[hv]box|eof|pdf|(pdf|xe|lua)tex|.*@.*)?",
    re.IGNORECASE,
)
_SETTER = re.compile(r"\\(.+)(true|false)")


class Conditionals:
    def __init__(self) -> None:
        self._switches: dict[str, bool | None] = {r"\iftrue": True, r"\iffalse": False}
        self._unknowable: set[str] = set()
        self.open: list[bool | None] = []  # None where the condition was not decided
        self.braces = 0  # what stands in braces may be an argument that is never run

    @property
    def undecided(self) -> bool:
        return None in self.open

    @property
    def certain(self) -> bool:
        """Whether TeX surely runs what comes next."""
        return not self.undecided and self.braces <= 0

    def forget(self, commands: list[str]) -> None:
        """A switch that a macro sets may change at any time."""
        self._unknowable.update(rf"\if{setter[1]}" for setter in map(_SETTER.fullmatch, commands) if setter)

    def handle(self, token: Token, stream: Stream) -> bool:
        """Act on `token` if it belongs to a conditional, and say whether it did."""
        name = token.text
        if name == r"\newif":
            self._switches[stream.name()] = False
        elif self._opens(name):
            if name in (r"\ifx", r"\ifdefined"):  # their operands are not run
                for _ in range(2 if name == r"\ifx" else 1):
                    stream.argument()
            value = None if name in self._unknowable else self._switches.get(name)
            if value is not False or self._skip(token, stream) == r"\else":
                self.open.append(value)
        elif name == r"\else":
            if self.open and self.open[-1]:
                self._skip(token, stream)
                self.open.pop()
        elif name == r"\fi":
            del self.open[-1:]
        elif (setter := _SETTER.fullmatch(name)) and rf"\if{setter[1]}" in self._switches:
            self._switches[rf"\if{setter[1]}"] = setter[2] == "true" if self.certain else None
        elif name.startswith(r"\if") and name != r"\iff" and not stream.at("{"):
            self.open.append(None)  # the switch of a class that was not read
        else:
            return False
        return True

    def _opens(self, name: str) -> bool:
        return name in self._switches or _PRIMITIVE.fullmatch(name) is not None

    def _skip(self, start: Token, stream: Stream) -> str:
        r"""Drop a branch, and return the `\else` or `\fi` that ended it."""
        depth = 0
        for token in stream:
            if token.kind == "command":
                if depth == 0 and token.text in (r"\else", r"\fi"):
                    return token.text
                depth += self._opens(token.text) - (token.text == r"\fi")
        raise UnreadableManuscript(f"{start.where}: this {start.text} lacks its \\fi. Add it.")

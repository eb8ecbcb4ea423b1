r"""`\iffalse`, switches and toggles. Where a condition cannot be decided, both branches are read."""

import operator
import re
from collections.abc import Callable

from ledger.tex.macros import Macros, expand, expanded, meaning
from ledger.tex.stream import Stream
from ledger.tex.tokens import Token, UnreadableManuscript, braced, name_of

_PRIMITIVE = re.compile(
    r"\\if(x|num|dim|odd|case|cat|defined|csname|[hvm]mode|inner|void|[hv]box|eof|pdf|(pdf|xe|lua)tex|.*@.*)?",
    re.IGNORECASE,
)
_SETTER = re.compile(r"\\(.+)(true|false)")
_NUMBER = re.compile(r"-?\d{1,18}")
_ORDERS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_NOTHING = (r"\relax", r"\empty", r"\@empty", r"\undefined", r"\@undefined", "\\\\")
# The switches of ifthen and etoolbox, which name them in an argument.
NAMED_SETTER = re.compile(
    r"\\(?:(?P<verb>new|provide|set)(toggle|bool|boolean)|(toggle|bool)(?P<value>true|false))"
)
NAMED_TESTS = (r"\iftoggle", r"\nottoggle", r"\ifbool", r"\notbool", r"\ifthenelse")


class Conditionals:
    def __init__(self, macros: Callable[[], Macros]) -> None:
        self._macros = macros
        self._switches: dict[str, bool | None] = {r"\iftrue": True, r"\iffalse": False}
        self._unknowable: set[str] = set()  # switches, and macros that may or may not have been defined
        self.open: list[bool | None] = []  # None where the condition was not decided
        self.braces = 0  # what stands in braces may be an argument that is never run

    @property
    def undecided(self) -> bool:
        return None in self.open

    @property
    def certain(self) -> bool:
        """Whether TeX surely runs what comes next."""
        return not self.undecided and self.braces <= 0

    def note_definition(self, name: str, body: tuple[Token, ...]) -> None:
        """A switch that a macro sets may change at any time."""
        if not self.certain:
            self._unknowable.add(name)
        for token in body:
            if token.kind == "command" and (setter := _SETTER.fullmatch(token.text)):
                self._unknowable.add(rf"\if{setter[1]}")

    def handle(self, token: Token, stream: Stream) -> bool:
        """Act on `token` if it belongs to a conditional, and say whether it did."""
        name = token.text
        if name == r"\newif":
            self._switches[stream.name()] = False
        elif name == r"\ifmmode":
            in_mathematics, end = self._branch(token, stream)
            in_text = self._branch(token, stream)[0] if end == r"\else" else []
            stream.push([token._replace(text=r"\TextOrMath"), *braced(in_text), *braced(in_mathematics)])
        elif name == r"\unless" and (test := stream.single()):
            value = self._decide(test, stream)
            self._enter(None if value is None else not value, token, stream)
        elif self._opens(name):
            self._enter(self._decide(token, stream), token, stream)
        elif name == r"\else":
            if self.open and self.open[-1]:
                self._branch(token, stream)
                self.open.pop()
        elif name == r"\fi":
            del self.open[-1:]
        elif name in NAMED_TESTS:
            self._choose(name, stream)
        elif setter := NAMED_SETTER.fullmatch(name):
            switch = rf"\if{stream.name()}"
            given = stream.name() if setter["verb"] == "set" else setter["value"]
            if setter["verb"] != "provide" or switch not in self._switches:
                self._switches[switch] = (
                    {"true": True, "false": False}.get(given or "false") if self.certain else None
                )
        elif (setter := _SETTER.fullmatch(name)) and rf"\if{setter[1]}" in self._switches:
            self._switches[rf"\if{setter[1]}"] = setter[2] == "true" if self.certain else None
        elif (
            name.startswith(r"\if") and name != r"\iff" and name not in self._macros() and not stream.at("{")
        ):
            self.open.append(None)  # the switch of a class that was not read
        else:
            return False
        return True

    def _opens(self, name: str) -> bool:
        return name in self._switches or _PRIMITIVE.fullmatch(name) is not None

    def _enter(self, value: bool | None, start: Token, stream: Stream) -> None:
        if value is not False or self._branch(start, stream)[1] == r"\else":
            self.open.append(value)

    def _switch(self, name: str) -> bool | None:
        return None if name in self._unknowable else self._switches.get(name)

    def _decide(self, test: Token, stream: Stream) -> bool | None:
        """The operands are dropped, since they are not printed."""
        if test.text == r"\ifdefined":
            name = stream.name()
            return True if name in self._macros() and name not in self._unknowable else None
        if test.text == r"\ifx":
            first, second = stream.single(), stream.single()
            return self._same_meaning(first, second) if first and second else None
        if test.text == r"\ifnum":
            left, order = self._number(stream), next((sign for sign in _ORDERS if stream.take(sign)), None)
            right = self._number(stream) if order else None
            return (
                None if left is None or order is None or right is None else bool(_ORDERS[order](left, right))
            )
        if test.text == r"\if":
            return self._same_character(stream)
        return self._switch(test.text)

    def _same_meaning(self, first: Token, second: Token) -> bool | None:
        if first.text == second.text:
            return True
        if {first.text, second.text} & self._unknowable:
            return None
        macros = self._macros()
        bodies = [
            name_of(macros[token.text].body)
            if token.text in macros
            else ""
            if "empty" in token.text
            else None
            for token in (first, second)
        ]
        if None not in bodies:
            return bodies[0] == bodies[1]
        unknown = [
            token
            for token in (first, second)
            if token.kind == "command" and token.text not in macros and token.text not in _NOTHING
        ]
        tests_for_emptiness = first.inside and first.text in _NOTHING
        return None if unknown and not tests_for_emptiness else False

    def _expand_next(self, stream: Stream) -> None:
        while (token := stream.peek()) and token.text not in self._unknowable:
            if macro := meaning(token, self._macros()):
                stream.single()
                expand(macro, token, stream)
            elif stream.take(r"\detokenize"):
                stream.push([token._replace(kind="text", text="x")] if name_of(stream.argument()) else [])
            else:
                return

    def _number(self, stream: Stream) -> int | None:
        self._expand_next(stream)
        if (token := stream.peek()) and token.kind == "command":
            stream.single()
            if token.text == r"\value":
                stream.argument()
            return None
        first, rest = stream.single(), stream.take_text(re.compile(r"\d*"))
        number = (first.text if first else "") + (rest[0] if rest else "")
        return int(number) if _NUMBER.fullmatch(number) else None

    def _same_character(self, stream: Stream) -> bool | None:
        self._expand_next(stream)
        first = stream.single()
        if first is None or (first.kind == "command" and first.text != r"\relax"):
            return None
        if first.kind == "text" and stream.take_text(re.compile(r"\s")):
            return False  # \if0, a short way to say \iffalse
        self._expand_next(stream)
        second = stream.single()
        if second is None or (second.kind == "command" and second.text not in (r"\relax", r"\begin")):
            return None
        return first.text == second.text

    def _choose(self, name: str, stream: Stream) -> None:
        """Replace a test and its two branches by the branch that is taken, if that is known."""
        test = Stream(stream.argument(), stream.allowance)
        value: bool | None = None
        negated = name.startswith(r"\not") or test.take(r"\not") or test.take(r"\NOT")
        if name != r"\ifthenelse":
            value = self._switch(rf"\if{name_of(test)}")
        elif test.take(r"\boolean"):
            value = self._switch(rf"\if{test.name()}")
        elif test.take(r"\isempty"):
            value = not test.name()
        elif test.take(r"\equal"):
            sides = [test.argument() for _ in range(2)]
            if self._unknowable.isdisjoint(token.text for side in sides for token in side):
                left, right = (
                    name_of(expanded(Stream(side, stream.allowance), self._macros())) for side in sides
                )
                value = None if "\\" in left + right and left and right and left != right else left == right
        if value is not None and test.peek() is None:
            branches = stream.argument(), stream.argument()
            stream.push(branches[value == negated])

    def _branch(self, start: Token, stream: Stream) -> tuple[list[Token], str]:
        r"""Take a branch from the stream, with the `\else` or `\fi` that ends it."""
        branch: list[Token] = []
        depth = 0
        for token in stream:
            if token.kind == "command":
                if depth == 0 and token.text in (r"\else", r"\fi"):
                    return branch, token.text
                depth += self._opens(token.text) - (token.text == r"\fi")
            branch.append(token)
        raise UnreadableManuscript(f"{start.where}: this {start.text} lacks its \\fi. Add it.")

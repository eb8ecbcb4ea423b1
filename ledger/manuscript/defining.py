"""Keeps the macros that are in force as a manuscript is read, and says which must be expanded at once."""

import re
from collections.abc import Callable, Container
from dataclasses import replace

from ledger.manuscript import metacommands, pointers
from ledger.manuscript.conditionals import NAMED_SETTER, NAMED_TESTS, Conditionals
from ledger.manuscript.definitions import DEFINERS
from ledger.manuscript.files import STYLE_SUFFIXES
from ledger.manuscript.outline import Outline, Saved
from ledger.tex.macros import TESTS, Macro, Macros, reachable
from ledger.tex.packages import REVISIONS
from ledger.tex.stream import Allowance, Stream
from ledger.tex.tokens import Token, name_of

_STRUCTURAL = frozenset((r"\iffalse", r"\fi", r"\]", r"\)", *NAMED_TESTS, *TESTS, *REVISIONS))
# latexdiff's definitions print what was deleted, and those of the wide accents draw with boxes.
_KNOWN_BETTER = re.compile(r"\\(DIF\w+|widebar|widecheck)")
_ACCENT_DRAWING = {r"\mathaccent", r"\ooalign"}
_GLOBAL = (r"\gdef", r"\xdef", r"\csgdef")


class Defining:
    def __init__(self, outline: Outline, conditionals: Conditionals, allowance: Allowance) -> None:
        self._outline, self._conditionals, self._allowance = outline, conditionals, allowance
        self._is_global = False
        self._structure: tuple[Macros, dict[str, bool]] = {}, {}  # what was found for these macros
        self.groups: list[Saved | None] = []  # None for braces that may hold an argument
        self.actions: dict[str, Callable[[Token, Stream], None]] = {
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys(metacommands.LOOPS, self._loop),
            r"\global": self._global,
            r"\begingroup": lambda call, stream: self.start_group(),
            r"\endgroup": lambda call, stream: self.end_group(),
            r"\csname": lambda call, stream: metacommands.csname(call, stream, self._macros),
            r"\expandafter": self._expand_after,
        }

    @property
    def _macros(self) -> Macros:
        return self._outline.manuscript.macros

    def start_group(self, *, may_be_argument: bool = False) -> None:
        self.groups.append(None if may_be_argument else self._outline.save())

    def end_group(self) -> None:
        if self.groups and (saved := self.groups.pop()):
            self._outline.restore(saved)

    def has_structure(self, call: Token, actions: Container[str]) -> bool:
        """Whether a macro must be expanded now. The others stay, for the ledger to keep as macros."""
        macros, at_start = self._macros, self._outline.macros_at_start
        if at_start is not macros:
            used = reachable(call.text, macros)
            self._allowance.spend(len(used), call)
            if any(at_start.get(name) is not macro for name, macro in used.items()):
                return True
        if self._structure[0] is not macros:
            self._structure = macros, {}
        known = self._structure[1]
        if call.text not in known:
            known[call.text] = self._is_structural(call, actions)
        return known[call.text]

    def _is_structural(self, call: Token, actions: Container[str]) -> bool:
        used = reachable(call.text, self._macros).values()
        self._allowance.spend(sum(len(macro.body) for macro in used) // 16, call)
        commands = {name for macro in used for name in macro.commands}
        if (points := any(map(pointers.is_pointer, commands))) or call.text in pointers.STANDARD:
            return points
        if commands & _ACCENT_DRAWING:  # it reads better by its name than as its workings
            return False
        return any(macro.drops_an_argument for macro in used) or any(
            name in actions or name in _STRUCTURAL or NAMED_SETTER.fullmatch(name) for name in commands
        )

    def _global(self, call: Token, stream: Stream) -> None:
        following = stream.peek()
        self._is_global = following is not None and following.text in (*DEFINERS, r"\long", r"\expandafter")

    def _define(self, call: Token, stream: Stream) -> None:
        is_global, self._is_global = self._is_global or call.text in _GLOBAL, False
        for name, macro in DEFINERS[call.text](stream, call):
            earlier = self._macros.get(name)
            self._allowance.spend(len(self._macros) // 64, call)
            if (earlier and call.text.lower().startswith(r"\provide")) or _KNOWN_BETTER.fullmatch(name):
                continue
            self._conditionals.note_definition(name, macro.body if macro else ())
            macro = macro and self._meaning(macro, call)
            if macro and earlier and (self._conditionals.undecided or None in self.groups):
                macro = _either(earlier, macro)
            self._outline.define(name, macro, is_global=is_global)

    def _meaning(self, macro: Macro, call: Token) -> Macro | None:
        """None for a style file's macro that is built on LaTeX's internals, which are not followed."""
        macros = self._macros
        if macro.is_copy:
            macro = macros.get(name_of(macro.body), macro)
        elif call.text in (r"\edef", r"\xdef"):
            macro = replace(macro, body=metacommands.expanded_now(macro.body, macros, self._allowance))
        internals = (
            name for name in macro.commands if "@" in name and name not in TESTS and name not in macros
        )
        return None if call.file.endswith(STYLE_SUFFIXES) and any(internals) else macro

    def _expand_after(self, call: Token, stream: Stream) -> None:
        # A loop ends in \expandafter\itself\fi. It may go on only while its test can be decided.
        may_loop = bool(self._conditionals.open) and not self._conditionals.undecided
        metacommands.expand_after(stream, self._macros, may_loop=may_loop)

    def _loop(self, call: Token, stream: Stream) -> None:
        metacommands.LOOPS[call.text](call, stream, self._macros)


def _either(earlier: Macro, later: Macro) -> Macro:
    """For a definition that TeX may not run: the one that loses no text, with the other as its rival."""
    if name_of(earlier.body) == name_of(later.body):
        return replace(later, rivals=earlier.rivals)
    chosen, other = (
        (earlier, later) if later.drops_an_argument > earlier.drops_an_argument else (later, earlier)
    )
    return replace(chosen, rivals=(*earlier.rivals, other.body))

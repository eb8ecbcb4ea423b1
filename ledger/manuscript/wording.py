r"""A theorem's LaTeX as a claim's text: plain prose, formulas between dollars, and their macros."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ledger.manuscript.model import Manuscript
from ledger.tex import TexError, check_macros, check_text, is_known
from ledger.tex.macros import PLAIN, Macro, Macros, expand, expanded, meaning, reachable
from ledger.tex.mathematics import joined, restated
from ledger.tex.packages import EVERYWHERE, FORMULAS
from ledger.tex.prose import Mathematics, Prose, by_name, paragraphs
from ledger.tex.stream import Allowance, Stream
from ledger.tex.tokens import Token, UnreadableManuscript, name_of

# What only matters on the printed page, and so is left out of a formula.
_TIDYING = {
    name: FORMULAS.get(name) or EVERYWHERE[name]
    for name in (
        r"\tag",
        r"\nonumber",
        r"\notag",
        r"\qedhere",
        r"\xspace",
        r"\protect",
        r"\relax",
        r"\index",
        r"\TextOrMath",
    )
}
_DRAWING = {rf"\{name}" for name in ("setbox", "ialign", "ooalign", "halign", "mathchar", "char", "vrule")}
_STEPS_A_FORMULA = 20_000


class Wording:
    """Converts the theorems of one claim file, and gathers the macros that they need."""

    def __init__(self) -> None:
        self.macros: dict[str, str] = {}
        self.untypeset: list[str] = []  # formulas that cannot be typeset, and so were kept as plain text
        self.with_stand_ins = 0  # formulas in which a symbol that cannot be typeset is shown by its name
        self.formulas = 0
        self.unknown: set[str] = set()  # commands that nothing defines
        self._meanings: dict[str, Macro | None] = {}  # of each command, where it was first used
        self._allowance = Allowance()

    def text(self, tokens: Sequence[Token], macros: Macros) -> str:
        """Text that `check_text` accepts along with `self.macros`."""
        try:
            text = self._convert(Stream(tokens, self._allowance), macros)
            check_text(text, self.macros)
        except (TexError, UnreadableManuscript, RecursionError):
            if self._allowance.steps < 0:
                raise
            self.untypeset.append(name_of(tokens))
            return _as_typed(name_of(tokens))
        return text

    def _convert(self, stream: Stream, macros: Macros) -> str:
        pieces: list[str] = []
        words = ""
        for part in Prose(stream, macros, self._unknown):
            if isinstance(part, str):
                words += part
            else:
                pieces += _as_typed(words), self._formula(part, macros)
                words = ""
        return paragraphs("".join([*pieces, _as_typed(words)]))

    def _unknown(self, command: str, has_argument: bool) -> str:
        if "@" not in command:
            self.unknown.add(command)
        return "" if has_argument else by_name(command)

    def _formula(self, formula: Mathematics, macros: Macros) -> str:
        """With the paper's macros if they can be kept, else with them written out, else as plain text."""
        tokens, fence = formula.tokens, "$$" if formula.display else "$"
        typed = self._tex(tokens, {})
        self.formulas += bool(typed)
        commands = dict.fromkeys(token.text for token in tokens if token.kind == "command")
        used = {name: macro for command in commands for name, macro in reachable(command, macros).items()}
        self._allowance.spend(len(used) + len(self.macros) // 16, tokens[0] if tokens else Token("text", ""))
        commands.update(dict.fromkeys(name for macro in used.values() for name in macro.commands))
        # The paper may redefine a command halfway, but in a claim file it has one meaning.
        changed = {
            name
            for name in commands
            if self._meanings.setdefault(name, macros.get(name)) is not macros.get(name)
        }
        if not changed and all(_can_be_kept(name, macros) for name in used):
            bodies = {name[1:]: self._tex(macro.body, {}) for name, macro in used.items()}
            if all(bodies.values()) and _typesets(f"{fence}{typed}{fence}", bodies):
                self.macros.update(bodies)
                return f"{fence}{typed}{fence}"
        if not any(name[1:] in self.macros for name in changed - used.keys()):
            for plainly in (False, True):
                written_out = self._tex(tokens, macros, plainly=plainly)
                if _typesets(f"{fence}{written_out}{fence}", {}):
                    return f"{fence}{written_out}{fence}"
            readable = {name: macro for name, macro in used.items() if not _is_drawn(name, used)}
            written_out = self._tex(tokens, readable, plainly=True)
            stand_ins = _stand_ins(written_out)
            if stand_ins and _typesets(f"{fence}{written_out}{fence}", stand_ins):
                self.macros.update(stand_ins)
                self.unknown.update(f"\\{name}" for name in stand_ins)
                self.with_stand_ins += 1
                return f"{fence}{written_out}{fence}"
        self.untypeset += [typed] if typed else []
        return _as_typed(typed)

    def _tex(self, tokens: Sequence[Token], macros: Macros, *, plainly: bool = False) -> str:
        """Empty if the macros grow without end. `plainly` writes out the commands of packages too."""
        allowance = Allowance(_STEPS_A_FORMULA)
        try:
            if plainly:
                tex = " ".join(joined(restated(tokens, macros, allowance)).split())
            else:
                tex = name_of(
                    _tidied(expanded(Stream(tokens, allowance), macros) if macros else tokens, allowance)
                )
        except (UnreadableManuscript, RecursionError):
            tex = "" if macros else name_of(tokens)
        if tokens:
            self._allowance.spend(_STEPS_A_FORMULA - allowance.steps, tokens[0])
        return tex


def title_of(manuscript: Manuscript) -> str:
    return " ".join(Wording().text(manuscript.title, manuscript.macros).split())


def _typesets(text: str, macros: dict[str, str]) -> bool:
    try:
        check_text(text, macros)
        check_macros(macros)
    except TexError:
        return False
    return bool(text.strip("$"))


def _is_drawn(name: str, macros: Macros) -> bool:
    """Whether a macro is a symbol that is put together from boxes or a font's slots, as only TeX can."""
    below = reachable(name, macros)
    drawn = [other for other, macro in below.items() if not _DRAWING.isdisjoint(macro.commands)]
    symbols = (other for other, macro in below.items() if other != name and not macro.parameters)
    return (
        bool(drawn)
        and not macros[name].parameters
        and not any(reachable(other, macros).keys() & drawn for other in symbols)
    )


def _stand_ins(tex: str) -> dict[str, str]:
    """A macro that prints its name for each unknown symbol. A command with arguments gets none."""
    names = set(re.findall(r"\\([A-Za-z]+)", tex.replace("\\\\", " ")))
    return {
        name: rf"\operatorname{{{name}}}"
        for name in names
        if not is_known(name) and not re.search(rf"\\{name}\s*[{{[]", tex)
    }


def _can_be_kept(name: str, macros: Macros) -> bool:
    """A claim file's macros have plain arguments, and cannot refer to a command's earlier meaning."""
    macro = macros[name]
    return (
        all(parameter == PLAIN for parameter in macro.parameters)
        and not (macro.is_copy and macros.keys() & macro.commands)
        and not any(name in reachable(command, macros) for command in macro.commands)
    )


def _tidied(tokens: Iterable[Token], allowance: Allowance) -> Iterator[Token]:
    stream = Stream(tokens, allowance)
    for token in stream:
        if token.kind == "reference":
            yield Token("text", rf"\text{{{re.sub(r'[^][A-Za-z0-9:., -]', '-', token.text)}}}")
        elif macro := meaning(token, _TIDYING):
            expand(macro, token, stream)
        elif token.kind == "command" and token.text[1:].isspace():
            yield Token("text", "~")  # a control space would not survive at the end of a formula
        else:
            yield token


def _as_typed(text: str) -> str:
    """`text` such that nothing in it opens a formula."""
    return re.sub(
        r"\\\\|\\\$|(\$)|\\(?=[][()]|\Z)", lambda m: r"\$" if m[1] else "\\ " if m[0] == "\\" else m[0], text
    )

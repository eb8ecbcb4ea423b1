r"""A theorem's LaTeX as a claim's text: plain prose, formulas between dollars, and their macros."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from pylatexenc.latex2text import LatexNodes2Text

from ledger.manuscript.model import Manuscript
from ledger.tex import TexError, check_macros, check_text
from ledger.tex.macros import Macro, Macros, can_expand, expand, reachable
from ledger.tex.stream import Budget, Stream
from ledger.tex.tokens import Token, UnreadableManuscript, name_of, source_of

_DISPLAYS = {
    **dict.fromkeys(("equation", "displaymath", "dmath", "math"), ""),
    **dict.fromkeys(("align", "alignat", "flalign", "eqnarray"), "aligned"),
    **dict.fromkeys(("gather", "multline"), "gathered"),
}
_CLOSERS = {r"\(": r"\)", r"\[": r"\]"}
_SILENT = re.compile(
    r"\\(nonumber|notag|qed(here)?|xspace|protect|(no)?limits|noindent|ensuremath|allowbreak|displaybreak|relax|leanok"
    r"|mathlibok|notready|(small|med|big)skip|hfill|centering|leavevmode|ignorespaces|normalfont|rm|it|bf|em|sl"
    r"|(it|sl|up|sc)shape|bfseries|(footnote|script|normal)size|small|[lL]arge|LARGE|[hH]uge|newline|linebreak)"
)
_WITH_SILENT_ARGUMENT = re.compile(
    r"\\(tag|index|vspace|color|textcolor|lean|thanks|todo|marginpar|set(length|counter))"
)
_SYNONYMS = {
    **dict.fromkeys((r"\mathds", r"\mathbbm"), r"\mathbb"),
    **dict.fromkeys((r"\mbox", r"\hbox", r"\textup", r"\textnormal", r"\textsc"), r"\text"),
    r"\emph": r"\textit",
}
_OLD_FONTS = (r"\rm", r"\it", r"\bf")
_STEPS_A_FORMULA = 20_000


class Wording:
    """Converts the theorems of one claim file, and gathers the macros that they need."""

    def __init__(self) -> None:
        self.macros: dict[str, str] = {}
        self.left_as_typed = 0  # formulas that cannot be typeset, and so were kept as plain text
        self._meanings: dict[str, Macro | None] = {}  # of each command, where it was first used
        self._budget = Budget()

    def text(self, tokens: Sequence[Token], macros: Macros) -> str:
        """Text that `check_text` accepts along with `self.macros`."""
        try:
            text = self._convert(Stream(tokens, self._budget), macros)
            check_text(text, self.macros)
        except (TexError, UnreadableManuscript):
            if self._budget.steps < 0:
                raise
            self.left_as_typed += 1
            return _as_typed(name_of(tokens))
        return text

    def _convert(self, stream: Stream, macros: Macros) -> str:
        pieces: list[str] = []
        prose: list[Token] = []  # since the last piece
        items: list[int | None] = []  # the last number of each open list
        for token in stream:
            if can_expand(token, macros):
                expand(macros[token.text], token, stream)
            elif (piece := self._piece(token, stream, macros, items)) is not None:
                pieces += _plain(source_of(prose)), piece
                prose.clear()
            else:
                prose.append(token)
        text = "".join([*pieces, _plain(source_of(prose))])
        paragraphs = (" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text))
        return "\n\n".join(filter(None, paragraphs))

    def _piece(self, token: Token, stream: Stream, macros: Macros, items: list[int | None]) -> str | None:
        """The finished text of what starts at `token`, or None if that is ordinary prose."""
        if formula := _formula_at(token, stream):
            return self._formula(*formula, macros)
        if token.kind == "reference":
            return _as_typed(token.text)
        if token.kind == "begin":
            stream.optional()
            items.append(0 if "enum" in token.text else None)
            return " "
        if token.kind == "end":
            del items[-1:]
            return "\n\n"
        if token.kind != "command":
            return None
        if token.text == r"\footnote":
            stream.push([*stream.argument(), Token("text", ")")])
            return " ("
        if token.text == r"\item":
            if (mark := stream.optional()) is not None:
                stream.push([*mark, Token("text", " ")])
                return "\n\n"
            if items and items[-1] is not None:
                items[-1] += 1
                return f"\n\n({items[-1]}) "
            return "\n\n• "
        if _is_silent(token, stream):
            return ""
        if token.text in macros or (
            token.text[1:].isalpha() and not stream.at("{") and not _is_known(token.text)
        ):
            return token.text  # it may well be a word of the statement
        return None

    def _formula(self, tokens: list[Token], display: bool, macros: Macros) -> str:
        """With the paper's macros if they can be kept, else with them written out, else as plain text."""
        fence = "$$" if display else "$"
        typed = self._tex(tokens, {})
        commands = dict.fromkeys(token.text for token in tokens if token.kind == "command")
        used = {name: macro for command in commands for name, macro in reachable(command, macros).items()}
        self._budget.spend(len(used) + len(self.macros) // 16, tokens[0] if tokens else Token("text", ""))
        commands.update(dict.fromkeys(name for macro in used.values() for name in macro.commands))
        # The paper may redefine a command halfway, but in a claim file it has one meaning.
        changed = {
            name
            for name in commands
            if self._meanings.setdefault(name, macros.get(name)) is not macros.get(name)
        }
        if not changed and all(macro.default is None for macro in used.values()):
            bodies = {name[1:]: self._tex(macro.body, {}) for name, macro in used.items()}
            if all(bodies.values()) and _typesets(f"{fence}{typed}{fence}", bodies):
                self.macros.update(bodies)
                return f"{fence}{typed}{fence}"
        written_out = f"{fence}{self._tex(tokens, macros)}{fence}"
        if _typesets(written_out, {}) and not any(name[1:] in self.macros for name in changed - used.keys()):
            return written_out
        self.left_as_typed += bool(typed)
        return _as_typed(typed)

    def _tex(self, tokens: Sequence[Token], macros: Macros) -> str:
        """Empty if the macros grow without end."""
        budget = Budget(_STEPS_A_FORMULA)
        try:
            tex = name_of(_mathematics(Stream(tokens, budget), macros))
        except UnreadableManuscript:
            tex = "" if macros else name_of(tokens)
        if tokens:
            self._budget.spend(_STEPS_A_FORMULA - budget.steps, tokens[0])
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


def _formula_at(token: Token, stream: Stream) -> tuple[list[Token], bool] | None:
    """The formula that `token` opens, and whether it is displayed."""
    if token.is_mark("$"):
        content = stream.until("$", token)
        if content:
            return content, False
        content = stream.until("$", token)
        stream.until("$", token)
        return content, True
    if token.kind == "command" and token.text == r"\ensuremath":
        return stream.argument(), False
    if token.kind == "command" and token.text in _CLOSERS:
        return list(_up_to(Token("command", _CLOSERS[token.text]), stream)), token.text == r"\["
    if token.kind == "begin" and (inner := _DISPLAYS.get(token.text.removesuffix("*"))) is not None:
        if token.text.startswith("alignat"):
            stream.argument()
        content = list(_up_to(Token("end", token.text), stream))
        return (
            [Token("begin", inner), *content, Token("end", inner)] if inner else content
        ), token.text != "math"
    return None


def _up_to(closer: Token, stream: Stream) -> Iterator[Token]:
    for token in stream:
        if token[:2] == closer[:2]:
            return
        yield token


def _mathematics(stream: Stream, macros: Macros) -> Iterator[Token]:
    """A formula with `macros` written out, and without what only matters on the printed page."""
    for token in stream:
        if token.kind == "reference":
            yield Token("text", rf"\text{{{re.sub(r'[^][A-Za-z0-9:., -]', '-', token.text)}}}")
        elif token.kind in ("begin", "end"):
            yield token._replace(text="aligned") if token.text == "split" else token
        elif token.kind != "command" or token.text in _OLD_FONTS:
            yield token
        elif can_expand(token, macros):
            expand(macros[token.text], token, stream)
        elif token.text == r"\mathchoice":
            styles = [stream.argument() for _ in range(4)]
            stream.push(styles[1])
        elif token.text == r"\substack":
            rows = stream.argument()
            stream.push([Token("begin", "subarray"), Token("text", "{c}"), *rows, Token("end", "subarray")])
        elif token.text[1:].isspace():
            yield Token("text", "~")  # a control space would not survive at the end of a formula
        elif not _is_silent(token, stream):
            yield token._replace(text=_SYNONYMS.get(token.text, token.text))


def _is_silent(command: Token, stream: Stream) -> bool:
    """Whether `command` adds nothing to a statement. If so, its argument is dropped."""
    if _WITH_SILENT_ARGUMENT.fullmatch(command.text):
        stream.take("*")
        stream.optional()
        for _ in range(2 if command.text.startswith(r"\set") else 1):
            stream.argument()
        return True
    return _SILENT.fullmatch(command.text) is not None


@cache
def _converter() -> LatexNodes2Text:
    logging.getLogger("pylatexenc").setLevel(logging.ERROR)  # it warns of each incomplete command
    return LatexNodes2Text(strict_latex_spaces={"between-latex-constructs": True})


def _is_known(command: str) -> bool:
    return _converter().latex_context.get_macro_spec(command[1:]) is not None


def _plain(prose: str) -> str:
    if re.search(r"[\\{}~]|--|``|''", prose):
        with suppress(Exception):  # on a command that lacks its arguments, pylatexenc raises whatever comes
            prose = _converter().latex_to_text(prose)
    return _as_typed(prose)


def _as_typed(text: str) -> str:
    """`text` such that nothing in it opens a formula."""
    return re.sub(
        r"\\\\|\\\$|(\$)|\\(?=[][()]|\Z)", lambda m: r"\$" if m[1] else "\\ " if m[0] == "\\" else m[0], text
    )

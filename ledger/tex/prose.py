"""What LaTeX prose prints: plain text, and the formulas in it."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ledger.tex.macros import TESTS, Macros, define, expand, meaning
from ledger.tex.packages import EVERYWHERE, PROSE
from ledger.tex.stream import Stream
from ledger.tex.tokens import Token, name_of

# Each environment of displayed mathematics, and the one that lays it out within a formula.
DISPLAYS = {
    **dict.fromkeys(("equation", "displaymath", "dmath", "math", "mathpar"), ""),
    **dict.fromkeys(("align", "alignat", "xalignat", "flalign", "eqnarray", "IEEEeqnarray"), "aligned"),
    **dict.fromkeys(("gather", "multline"), "gathered"),
}
DIAGRAMS = ("tikzpicture", "tikzcd", "picture", "xy", "CD", "quantikz", "prooftree", "asy", "pspicture")
# The arguments of an environment that are no text. Any other may have options in brackets.
_ARGUMENTS = {
    **dict.fromkeys(("tabular", "array", "longtable", "subfigure", "subtable", "varwidth"), "o m"),
    **dict.fromkeys(("alignat", "xalignat", "multicols", "adjustbox", "otherlanguage", "spacing"), "m"),
    **dict.fromkeys(("tabularx", "list", "adjustwidth"), "m m"),
    **dict.fromkeys(("wrapfigure", "IEEEeqnarray"), "o m g"),
    "minipage": "o o o m",
    "dmath": "o",
}
_CLOSERS = {r"\(": r"\)", r"\[": r"\]"}


def _pairs(text: str) -> dict[str, str]:
    """Each word of `text` is a command's name, and then its character."""
    return {word[:-1]: word[-1] for word in text.split()}


_ACCENTS = _pairs(
    "`\u0300 '\u0301 ^\u0302 ~\u0303 =\u0304 u\u0306 .\u0307 \"\u0308 r\u030a H\u030b v\u030c d\u0323 "
    "c\u0327 k\u0328 b\u0331 t\u0361"
)
_LETTERS = _pairs("iı jȷ oø OØ lł LŁ ssß aeæ AEÆ oeœ OEŒ aaå AAÅ dhð DHÐ thþ THÞ djđ DJĐ ngŋ NGŊ")
_SIGNS = {
    **{sign: sign for sign in "$%&#_{}"},
    **_pairs("textbackslash\\ textless< textgreater> textbar| textunderscore_ textasciitilde~ textdollar$"),
    **_pairs("textasciicircum^ S§ P¶ euro€ textbraceleft{ textbraceright} lq‘ rq’ textminus−"),
    "xspace": "",
    "par": "\n\n",
}
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "'", "~": " "}
_LIGATURE = re.compile("|".join(_LIGATURES))
_SPACE = re.compile(r"[ \t]*\n?[ \t]*+(?!\n)")
_ROMAN = [
    tens + ones
    for tens in ("", "x")
    for ones in ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
]


class Mathematics(NamedTuple):
    tokens: list[Token]
    display: bool


@dataclass
class _List:
    style: str  # its first item's number, such as "1" or "a"; empty for bullets
    items: int = 0

    def mark(self) -> str:
        self.items += 1
        numerals = {"a": list("abcdefghijklmnopqrstuvwxyz"), "i": _ROMAN}.get(self.style.lower(), [])
        number = numerals[self.items - 1] if self.items <= len(numerals) else str(self.items)
        return f"({number.upper() if self.style.isupper() else number})" if self.style else "•"


def by_name(command: str) -> str:
    """A command that is not known may well be a word of the text."""
    return "" if "@" in command else command[1:]


class Prose:
    """`unknown` gives the text of a command that nothing defines. Its arguments are always kept."""

    def __init__(
        self, stream: Stream, macros: Macros, unknown: Callable[[str, bool], str] | None = None
    ) -> None:
        self._stream, self._macros = stream, macros
        self._unknown = unknown or (lambda command, has_argument: "" if has_argument else by_name(command))
        self._lists: list[_List | None] = []  # one for each open environment
        self._in_table = 0

    def __iter__(self) -> Iterator[str | Mathematics]:
        stream = self._stream
        for token in stream:
            if macro := meaning(token, self._macros, TESTS):
                expand(macro, token, stream)
            elif macro := meaning(token, PROSE, EVERYWHERE):
                expand(macro, token, stream)
                if not (macro.body or macro.parameters) and token.text[-1].isalpha():
                    stream.take_text(_SPACE)
            else:
                token = as_environment(token, stream)
                yield self._formula(token) or self._text(token)

    def _formula(self, token: Token) -> Mathematics | None:
        stream = self._stream
        if token.is_mark("$"):
            if content := stream.until("$", token):
                return Mathematics(content, False)
            content = stream.until("$", token)
            stream.until("$", token)
            return Mathematics(content, True)
        if token.kind == "command" and token.text == r"\ensuremath":
            return Mathematics(stream.argument(), False)
        if token.kind == "command" and token.text in _CLOSERS:
            return Mathematics(up_to(Token("command", _CLOSERS[token.text]), stream), token.text == r"\[")
        if token.kind != "begin":
            return None
        name = token.text.removesuffix("*")
        if name == "empheq":
            stream.optional()
            name = stream.name().removesuffix("*")
        if (inner := name if name in DIAGRAMS else DISPLAYS.get(name)) is None:
            return None
        if name in _ARGUMENTS:
            expand(define(_ARGUMENTS[name].removesuffix(" g")), token, stream)
        content = up_to(Token("end", token.text), stream)
        return Mathematics(
            [Token("begin", inner), *content, Token("end", inner)] if inner else content, name != "math"
        )

    def _text(self, token: Token) -> str:
        if token.kind == "text":
            text = _LIGATURE.sub(lambda match: _LIGATURES[match[0]], token.text)
            return text.replace("&", " | ") if self._in_table else text
        if token.kind == "command":
            return self._command(token.text[1:])
        if token.kind == "begin":
            self._begin(token)
            return " "
        if token.kind == "end":
            del self._lists[-1:]
            self._in_table -= "tab" in token.text and self._in_table > 0
            return "\n\n"
        return "" if token.kind == "label" or token.is_mark("{") or token.is_mark("}") else token.text

    def _begin(self, token: Token) -> None:
        name, options = token.text.removesuffix("*"), ""
        if name in _ARGUMENTS:
            expand(define(_ARGUMENTS[name]), token, self._stream)
        else:
            options = name_of(self._stream.optional() or [])
        self._in_table += "tab" in name
        if "enum" not in name:
            self._lists.append(_List("") if "item" in name else None)
            return
        for counter, first in (("alph", "a"), ("Alph", "A"), ("roman", "i"), ("Roman", "I")):
            options = options.replace(f"\\{counter}", f" {first} ")
        style = re.search(r"(?<![\w\\])[aAiI](?!\w)", options)
        self._lists.append(_List(style[0] if style else "1"))

    def _command(self, name: str) -> str:
        stream = self._stream
        if name in _ACCENTS:
            letters = "".join(
                part
                for part in Prose(Stream(stream.argument(), stream.allowance), self._macros)
                if isinstance(part, str)
            ).strip()
            if not letters:
                return name if not name.isalpha() else ""
            base = letters[0].replace("ı", "i").replace("ȷ", "j")
            return unicodedata.normalize("NFC", base + _ACCENTS[name] + letters[1:])
        if name in _LETTERS:
            stream.take_text(_SPACE)
            return _LETTERS[name]
        if name in _SIGNS:
            return _SIGNS[name]
        if name == "\\":
            skip_line_break_options(stream)
            return "\n\n" if self._in_table else " "
        if name == "item":
            if (mark := stream.optional()) is not None:
                stream.push([*mark, Token("text", " ")])
                return "\n\n"
            current = next((open_list for open_list in reversed(self._lists) if open_list), _List(""))
            return f"\n\n{current.mark()} "
        if not name.strip() or name == ":":
            return " "
        if (symbol := symbol_of(name)) is not None:
            return symbol
        has_argument = stream.at("{")
        self._set_arguments_apart()
        return self._unknown(f"\\{name}", has_argument)

    def _set_arguments_apart(self) -> None:
        stream, arguments = self._stream, []
        while (token := next(stream, None)) and token.is_mark("{"):
            arguments += [Token("text", " "), *stream.until("}", token)]
        stream.push([*arguments[1:], *([token] if token else [])])


def up_to(closer: Token, stream: Stream) -> list[Token]:
    """The tokens before a closing command or the end of an environment, which is dropped."""
    content, depth = [], 0
    for token in stream:
        token = as_environment(token, stream)
        depth += token[:2] == ("begin", closer.text)
        if token[:2] == closer[:2] and (depth := depth - 1) < 0:
            break
        content.append(token)
    return content


def paragraphs(text: str) -> str:
    """`text` with single spaces, and one blank line between its paragraphs."""
    return "\n\n".join(filter(None, (" ".join(part.split()) for part in re.split(r"\n\s*\n", text))))


def as_environment(token: Token, stream: Stream) -> Token:
    r"""`\begin{name}` or `\end{name}` as one token. Any other stays as it is."""
    if token.kind == "command" and token.text in (r"\begin", r"\end") and stream.at("{"):
        return token._replace(kind="begin" if token.text == r"\begin" else "end", text=stream.name())
    return token


def skip_line_break_options(stream: Stream) -> None:
    r"""Drop the `*` and the `[2pt]` that may follow `\\`, but no interval that starts the next line."""
    stream.take_text(re.compile(r"\*"))
    if stream.at("["):
        opening = stream.single()
        length = stream.peek()
        if length and re.fullmatch(r"\s*-?[\d.]+\s*([a-z]{2}\s*)?|\\\w*(skip\w*|jot)", length.text):
            stream.delimited(["]"])
        elif opening:
            stream.push([opening])


@cache
def symbol_of(name: str) -> str | None:
    """The character that a command such as `textdegree` prints, from pylatexenc's table."""
    from pylatexenc.latex2text import get_default_latex_context_db

    symbol = getattr(get_default_latex_context_db().get_macro_spec(name), "simplify_repl", None)
    return symbol if isinstance(symbol, str) and len(symbol) == 1 else None

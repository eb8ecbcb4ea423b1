r"""What a piece of TeX prints, as one line of plain text.

A command that is not known stays as typed, so that `\sqrt{2}` is never mistaken for 2.
"""

import re
import unicodedata
from functools import cache

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\s+|[-+−]?[0-9]+|[A-Za-z]+|.", re.DOTALL)
_MAX_DEPTH = 50
_THIN = "\u2009"


def _each(meaning: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), meaning)


# The arguments that print nothing: `*` a star, `o` one in brackets, `m` one in braces, `d` a bare length.
_SILENT = {
    **_each(
        "",
        "textbf textit textsl textsc textsf texttt textrm textup textmd textnormal emph text mbox hbox fbox "
        "bf it em sl sc sf tt rm cal bfseries mdseries itshape slshape scshape upshape rmfamily sffamily "
        "ttfamily normalfont boldmath unboldmath mathbf mathit mathrm mathsf mathtt mathcal mathbb mathscr "
        "mathfrak mathnormal bm pmb boldsymbol symbf operatorname ensuremath underline uline uuline ul hl "
        "dashuline dotuline uwave underbar boxed "
        "left right mleft mright big Big bigl bigr displaystyle textstyle "
        "centering raggedright raggedleft arraybackslash relax protect strut mathstrut xspace selectfont "
        "ignorespaces unskip leavevmode noindent ifmmode else fi llap rlap clap mathllap mathrlap mathord "
        "mathbin mathrel begingroup endgroup bgroup egroup robustify nobreak allowbreak null ! / - @",
    ),
    **_each("o", "makecell thead shortstack Centerstack smash footnotemark bigstrut tmark"),
    **_each("oo", "makebox framebox"),
    **_each("om", "textcolor color cellcolor rowcolor colorbox rotatebox footnote tablefootnote contour"),
    **_each(
        "m",
        "phantom hphantom vphantom tablenotemark tablefootmark tnote thanks label index href fontseries "
        "mathversion adjustbox sisetup sout ding",
    ),
    **_each("mo", "scalebox"),
    **_each("mm", "fontsize setlength renewcommand"),
    **_each("omm", "rule fcolorbox"),
    **_each("moo", "raisebox"),
    **_each("ooom", "parbox"),
    **_each("*m", "hspace vspace ref eqref cref Cref autoref"),
    **_each("*mm", "resizebox"),
    **_each("*oom", "cite citep citet citealp citeyear parencite textcite autocite includegraphics"),
    **_each("d", "kern hskip vskip mkern"),
}
_SYMBOLS = {
    **_each(
        " ",
        "quad qquad enspace space hfill hfil par newline linebreak item tiny scriptsize footnotesize small "
        "normalsize large Large smaller scriptstyle scriptscriptstyle ; : >",
    ),
    **_each(_THIN, ", thinspace"),
    **_each("≤", "le leq leqslant"),
    **_each("≥", "ge geq geqslant"),
    **_each("<", "lt textless"),
    **_each(">", "gt textgreater"),
    **_each("±", "pm textpm"),
    **_each("×", "times texttimes"),
    **_each("·", "cdot"),
    **_each("−", "textminus"),
    **_each("≈", "approx sim simeq textasciitilde texttildelow"),
    **_each("%", "% percent"),
    **_each("*", "ast star textasteriskcentered"),
    **_each("†", "dag dagger textdagger"),
    **_each("‡", "ddag ddagger textdaggerdbl"),
    **_each("°", "circ degree textdegree"),
    **_each("\\$", "$ textdollar"),
    **_each("✓", "checkmark"),
    **{character: character for character in "&#{}_"},
    " ": " ",
    "\n": " ",
}
_ACCENTS = dict(zip("`'^~=.\"", "\u0300\u0301\u0302\u0303\u0304\u0307\u0308", strict=True)) | {
    **_each("\u0302", "hat widehat"),
    **_each("\u0303", "tilde widetilde"),
    **_each("\u0304", "bar overline"),
    "c": "\u0327",
    "v": "\u030c",
}
# Of siunitx: how many numbers each takes, and whether a unit follows.
_QUANTITIES = {
    **dict.fromkeys(("num", "tablenum", "ang"), (1, False)),
    **dict.fromkeys(("SI", "qty"), (1, True)),
    **dict.fromkeys(("SIrange", "qtyrange"), (2, True)),
    "numrange": (2, False),
}
_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_LENGTH = re.compile(r"\s*-?[\d.]+\s*(?:pt|em|ex|mu|mm|cm|in)")


def plain(tex: str) -> str:
    r"""The text that `tex` prints. A `%` is a per cent sign, since comments are gone by now.

    >>> plain(r"$\mathbf{4.2\times10^{-3}}$")
    '4.2×10⁻³'
    >>> plain(r"``Ours'' has $0.15\pm 0.01$")
    '“Ours” has 0.15 ± 0.01'
    """
    text = _Printer(tex).rest(0).replace("---", "—").replace("--", "–").replace("\\$", "$")
    text = re.sub(r"``([^`]*?)''", r"“\1”", re.sub(r"(?<=[\d%])± ", " ± ", text))
    return unicodedata.normalize("NFC", re.sub(rf"[^\S{_THIN}]+", " ", text).strip())


def as_siunitx_reads(number: str) -> str:
    """To siunitx a comma is the decimal sign, and `d` an exponent. `12,500` stays in doubt, and so unread."""
    if re.search(r"(?<![\d.])[1-9]\d{0,2},\d{3}(?![\d,.])", number):
        return number.replace(",", ",\\,")
    number = re.sub(r"(?<![\d,.])(\d*),(?=\d+(?![\d,.]))", r"\1.", number)
    return re.sub(r"^\s*(?=e[-+]?\d)", "1", re.sub(r"(?<=\d)[dD](?=[-+]?\d)", "e", number))


@cache
def _symbol(name: str) -> str:
    from pylatexenc.latex2text import get_default_latex_context_db

    meaning = getattr(get_default_latex_context_db().get_macro_spec(name), "simplify_repl", None)
    return meaning if isinstance(meaning, str) and len(meaning) == 1 else f"\\{name} "


class _Printer:
    def __init__(self, tex: str) -> None:
        self._pending = _TOKEN.findall(tex)[::-1]
        self._in_math = False

    def rest(self, depth: int, closing: str | None = None) -> str:
        pieces = []
        while self._pending and (token := self._pending.pop()) != closing:
            pieces.append(self._print(token, depth + 1))
        return "".join(pieces)

    def _print(self, token: str, depth: int) -> str:
        if depth > _MAX_DEPTH:
            return token
        if token == "{":
            return self.rest(depth, "}")
        if token in ("$", r"\(", r"\)", r"\[", r"\]"):
            self._in_math = not self._in_math
            return ""
        if token == "^" and self._pending[-1:] == ["("]:  # 10^(-3), as it is typed outside TeX
            return self._superscript(self.rest(depth, ")")[1:])
        if token in ("^", r"\textsuperscript"):
            return self._superscript(self._argument(depth).strip())
        if token == r"\textsubscript" or (token == "_" and (self._in_math or self._pending[-1:] == ["{"])):
            return f"_{{{self._argument(depth).strip()}}}"
        if token in ("−", r"\textminus") or (token == "-" and self._in_math):
            self._join_sign()
        if token.startswith("\\") and len(token) > 1:
            return self._command(token[1:], depth)
        return " " if token == "~" else "" if token == "}" else token

    @staticmethod
    def _superscript(text: str) -> str:
        if re.fullmatch(r"[-−]?[0-9]+", text):
            return text.translate(_RAISED)
        return text if re.fullmatch(r"[*†‡°]*", text) else f"^{{{text}}}"

    def _command(self, name: str, depth: int) -> str:
        if name in _SILENT:
            self._drop(_SILENT[name], depth)
            return ""
        if name in _SYMBOLS:
            return _SYMBOLS[name]
        if name == "\\":
            self._drop("*", depth)
            if _LENGTH.match("".join(self._pending[-2:-8:-1])):
                self._drop("o", depth)
            return " "
        if name in _ACCENTS:
            letters = self._argument(depth)
            is_letter = letters[:1].isalpha()
            return letters[0] + _ACCENTS[name] + letters[1:] if is_letter else f"\\{name} {letters}"
        if name in ("frac", "tfrac", "dfrac", "nicefrac", "sfrac"):
            return f"{self._argument(depth).strip()}⁄{self._argument(depth).strip()}"
        if name in _QUANTITIES:
            self._drop("o", depth)
            count, has_unit = _QUANTITIES[name]
            numbers = "–".join(as_siunitx_reads(self._argument(depth)) for _ in range(count))
            return numbers + ("%" if has_unit and self._argument(depth).strip() == "%" else "")
        if name in ("numprint", "np"):
            self._drop("o", depth)
            return as_siunitx_reads(self._argument(depth))
        if name in ("si", "unit"):
            self._drop("o", depth)
            return " " + re.sub(r"\\(\w+) ?", r"\1", self._argument(depth))
        if name in ("begin", "end"):
            is_grid = self._argument(depth) in ("tabular", "array", "minipage")
            self._drop("om" if is_grid and name == "begin" else "", depth)
            return " "
        return _symbol(name)

    def _skip_space(self) -> None:
        while self._pending and self._pending[-1].isspace():
            self._pending.pop()

    def _join_sign(self) -> None:
        """Drop the space after a minus sign, which would make it look like a dash."""
        dollar = [self._pending.pop()] if self._pending[-1:] == ["$"] else []
        self._skip_space()
        self._pending += dollar

    def _argument(self, depth: int) -> str:
        self._skip_space()
        return self._print(self._pending.pop(), depth + 1) if self._pending else ""

    def _drop(self, signature: str, depth: int) -> None:
        for kind in signature:
            if kind == "m":
                self._argument(depth)
            elif kind == "d":
                ahead = "".join(self._pending[:-9:-1])
                length = match.end() if (match := _LENGTH.match(ahead)) else 0
                self._pending[-8:] = _TOKEN.findall(ahead[length:])[::-1]
            elif self._pending[-1:] == ["*" if kind == "*" else "["] and self._pending.pop() == "[":
                self.rest(depth, "]")

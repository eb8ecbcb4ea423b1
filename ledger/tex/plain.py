"""LaTeX as one line of plain text, formulas included, for a citation or a note."""

import re
from collections.abc import Sequence

from ledger.tex.macros import ARITY, Macros
from ledger.tex.mathematics import SIZE, restated
from ledger.tex.prose import Prose, by_name, symbol_of
from ledger.tex.stream import Allowance, Stream
from ledger.tex.tokens import Token, UnreadableManuscript, name_of

_FONT = re.compile(r"\\(math[a-z]+|rm|it|bf|sf|tt|cal|frak|Bbb|bold|[a-z]*style|!|begin\{.*|end\{.*)")
_BOX = re.compile(r"\\(?:text[a-z]*|operatorname\*?)\{(.*)\}", re.DOTALL)


def plain(tokens: Sequence[Token], macros: Macros) -> str:
    allowance = Allowance(100_000)
    try:
        text = "".join(
            part if isinstance(part, str) else _formula(restated(part.tokens, macros, allowance))
            for part in Prose(Stream(tokens, allowance), macros)
        )
    except (UnreadableManuscript, RecursionError):  # a dollar without its partner, most likely
        words = [token._replace(kind="text") if token.is_mark("$") else token for token in tokens]
        text = re.sub(r"[{}\\]", "", name_of(tokens)) if words == list(tokens) else plain(words, macros)
    return " ".join(text.split())


def _formula(symbols: list[str]) -> str:
    text, groups = "", []  # what ends each open group
    pending: list[str] = []  # what ends each argument that is still to come
    for index, symbol in enumerate(symbols):
        if symbol == "{":
            is_long_script = text.endswith(("^", "_", "√")) and symbols[index + 2 : index + 3] != ["}"]
            text += "(" * is_long_script
            groups.append(")" * is_long_script + (pending.pop() if pending else ""))
        elif symbol == "}":
            text += groups.pop() if groups else ""
        elif symbol.endswith("frac"):
            pending.append("/")
        elif box := _BOX.fullmatch(symbol):
            text += re.sub(r"\\(.)", r"\1", box[1])
        elif symbol == r"\sqrt":
            text += "√"
        elif not symbol.startswith("\\"):
            text += symbol.replace("~", " ")
        elif not (symbol in ARITY or SIZE.fullmatch(symbol) or _FONT.fullmatch(symbol)):
            text += (
                " "
                if symbol[1:] in (",", ";", ":", "\\")
                else symbol_of(symbol[1:]) or f"{by_name(symbol)} "[: None if symbol[1:].isalpha() else -1]
            )
    return text

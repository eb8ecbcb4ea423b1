r"""What the preamble of a tabular, such as `l S r@{.}l`, does to the numbers in its columns."""

from dataclasses import dataclass

from ledger.manuscript import Stream, Token
from ledger.manuscript.prose import printed

MAX_COLUMNS = 500


@dataclass
class Column:
    siunitx: bool = False
    joint: str = ""  # printed between it and the column before, as in `r@{.}l`
    suffix: str = ""  # printed after each of its cells, as in `r<{\%}`
    separator: str = ""  # typed where the decimal point is printed, as in `D{,}{.}{2}`


def columns_of(preamble: Stream) -> list[Column]:
    columns: list[Column] = []
    joint = ""
    while (token := preamble.peek()) and len(columns) <= MAX_COLUMNS:
        if token.kind != "text":  # an argument of a column type
            _skip(token, preamble)
            continue
        letter = preamble.name()
        if letter == "*":
            count, repeated = preamble.name(), preamble.argument()
            preamble.push(repeated * min(int(count[:4]) if count.isdecimal() else 1, MAX_COLUMNS))
        elif letter in ("@", "!"):
            joint = printed(preamble.argument())
        elif letter == "<" and columns:
            columns[-1].suffix = "%" if printed(preamble.argument()) == "%" else ""
        elif letter.isalpha():
            column = Column(siunitx=letter == "S", joint=joint if joint in (".", "±", "/", "×") else "")
            if letter == "D" and preamble.at("{"):
                column.separator = preamble.name()
            columns.append(column)
            joint = ""
    return columns


def _skip(token: Token, stream: Stream) -> None:
    if token.is_mark("["):
        stream.optional()
    elif token.is_mark("{"):
        stream.argument()
    else:
        next(other for other in stream if not other.text.isspace())

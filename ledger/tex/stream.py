"""Tokens with a way to put some back, and to take a command's arguments."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ledger.tex.tokens import Token, UnreadableManuscript, name_of

MAX_STEPS = 3_000_000  # tokens read, over all files and all expansions of macros
_LONGEST_DELIMITED = 5_000  # characters and commands, of an argument that ends at a delimiter
_LENGTH = re.compile(
    r"\s*=?\s*[-+]*\s*[\d.,]*\s*(?P<unit>(?:true)?(?:p[tcx]|e[mx]|mu|[mc]m|in|[bs]p|fil+))?"
    r"(?:\s*(?:plus|minus)\s*-?[\d.]+\s*(?:fil+|[a-z]{2}))*"
)


class Allowance:
    """The work left for one manuscript, or for one formula."""

    def __init__(self, steps: int = MAX_STEPS) -> None:
        self.steps = steps

    def spend(self, steps: int, at: Token) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise UnreadableManuscript(
                f"{at.where}: the manuscript grows past {MAX_STEPS:,} tokens with its macros expanded. "
                "Mend a macro that keeps growing, or read the chapters one at a time."
            )


class Stream:
    def __init__(self, tokens: Iterable[Token], allowance: Allowance) -> None:
        self._tokens = iter(tokens)
        self._pending: list[Token] = []  # the next one is last
        self.allowance = allowance

    def __iter__(self) -> Iterator[Token]:
        return self

    def __next__(self) -> Token:
        token = self._pending.pop() if self._pending else next(self._tokens)
        self.allowance.spend(1 + len(token.text) // 64, token)
        return token

    def push(self, tokens: Sequence[Token]) -> None:
        self._pending += reversed(tokens)

    def close(self) -> None:
        self._tokens, self._pending = iter(()), []

    def peek(self) -> Token | None:
        """The next token that is not white space, which stays in place along with that space."""
        seen = []
        for token in self:
            seen.append(token)
            if not token.text.isspace():
                break
        self.push(seen)
        return seen[-1] if seen and not seen[-1].text.isspace() else None

    def take(self, symbol: str) -> bool:
        """Drop a character or a command if it comes next."""
        token = self.peek()
        if token is None or symbol != (token.text.lstrip()[:1] if token.kind == "text" else token.text):
            return False
        self.single()
        return True

    def single(self) -> Token | None:
        """The next command or character that is not white space."""
        token = next((token for token in self if not token.text.isspace()), None)
        return token and self._first_of(token._replace(text=token.text.lstrip()))

    def _first_of(self, token: Token) -> Token:
        if token.kind != "text" or len(token.text) < 2:
            return token
        self._pending.append(token._replace(text=token.text[1:]))
        return token._replace(text=token.text[0])

    def take_text(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Drop what `pattern` matches at the start of the text that comes next."""
        token = next(self, None)
        match = pattern.match(token.text) if token and token.kind == "text" else None
        if token and (rest := token.text[match.end() if match else 0 :]):
            self._pending.append(token._replace(text=rest))
        elif token and not match:
            self._pending.append(token)
        return match

    def take_length(self) -> None:
        r"""Drop a length without braces, such as `-2pt` or `.5\baselineskip`."""
        match = self.take_text(_LENGTH)
        if not (match and match["unit"]) and (token := self.peek()) and token.kind == "command":
            self.single()

    def at(self, mark: str) -> bool:
        token = self.peek()
        return token is not None and token.is_mark(mark)

    def argument(self) -> list[Token]:
        """The content of a braced group, or else a single command or character."""
        if self.peek() is None or self.at("}"):
            return []
        token = self.single()
        assert token is not None
        return self.until("}", token) if token.is_mark("{") else [token]

    def optional(self) -> list[Token] | None:
        """The content of square brackets, if they come next."""
        if not self.at("["):
            return None
        return self.until("]", next(token for token in self if token.is_mark("[")))

    def name(self) -> str:
        return name_of(self.argument())

    def names(self) -> list[str]:
        return [name.strip() for name in self.name().split(",") if name.strip()]

    def until(self, mark: str, opening: Token) -> list[Token]:
        """The tokens before the first `mark` outside all braces. That mark is dropped."""
        content: list[Token] = []
        depth = 0
        for token in self:
            if token.kind == "mark":
                if depth == 0 and token.text == mark:
                    return content
                depth += (token.text == "{") - (token.text == "}")
            content.append(token)
        raise UnreadableManuscript(f"{opening.where}: this {opening.text} lacks its {mark}. Add it.")

    def delimited(self, closing: Sequence[str], opening: str = "") -> list[Token]:
        """The tokens before the symbols `closing`, which are dropped. Nothing, if those do not come."""
        content: list[Token] = []
        depth = nested = 0
        for token in self:
            content.append(token := self._first_of(token))
            depth += token.is_mark("{") - token.is_mark("}")
            if depth < 0 or len(content) > _LONGEST_DELIMITED:
                break
            if depth == 0 and [last.text.strip() for last in content[-len(closing) :]] == list(closing):
                if not nested:
                    return _joined(content[: -len(closing)])
                nested -= 1
            elif depth == 0 and token.text == opening:
                nested += 1
        self.push(_joined(content))
        return []


def _joined(tokens: list[Token]) -> list[Token]:
    """With each run of characters as one token again."""
    joined: list[Token] = []
    for token in tokens:
        if joined and token.kind == joined[-1].kind == "text":
            joined[-1] = joined[-1]._replace(text=joined[-1].text + token.text)
        else:
            joined.append(token)
    return joined

"""Tokens with a way to put some back, and to take a command's arguments."""

from collections.abc import Iterable, Iterator, Sequence

from ledger.tex.tokens import Token, UnreadableManuscript, name_of

MAX_STEPS = 3_000_000  # tokens read, over all files and all expansions of macros


class Budget:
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
    def __init__(self, tokens: Iterable[Token], budget: Budget) -> None:
        self._tokens = iter(tokens)
        self._pending: list[Token] = []  # the next one is last
        self.budget = budget

    def __iter__(self) -> Iterator[Token]:
        return self

    def __next__(self) -> Token:
        token = self._pending.pop() if self._pending else next(self._tokens)
        self.budget.spend(1 + len(token.text) // 64, token)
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

    def take(self, character: str) -> bool:
        """Drop `character` if it comes next."""
        token = self.peek()
        found = token is not None and token.kind == "text" and token.text.lstrip().startswith(character)
        if found:
            self.argument()
        return found

    def at(self, mark: str) -> bool:
        token = self.peek()
        return token is not None and token.is_mark(mark)

    def argument(self) -> list[Token]:
        """The content of a braced group, or else a single command or character."""
        if self.peek() is None or self.at("}"):
            return []
        token = next(token for token in self if not token.text.isspace())
        if token.is_mark("{"):
            return self.until("}", token)
        if token.kind == "text":
            text = token.text.lstrip()
            self.push([token._replace(text=text[1:])] if text[1:] else [])
            return [token._replace(text=text[0])]
        return [token]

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

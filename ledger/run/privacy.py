"""Reports are shared, so a result keeps no environment variable's value and no path of this machine."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

from ledger.run.environment import SET_FOR_WORKERS
from ledger.run.installation import FRAMEWORK, LIBRARY_FOLDERS
from ledger.run.messages import Reply

_AS_WRITTEN = ("check", "source", "tex", "typed", "certificate", "svg")  # the author's own text
_FROM_A_FAILURE = ("failure", "message", "witness")
_SECRET_NAME = re.compile(
    "TOKEN|SECRET|PASS|PWD.|.PWD|KEY|CRED|AUTH(?!OR_)|PRIVATE|COOKIE|PIN$", re.IGNORECASE
)
_EVERYDAY = re.compile(
    r"true|false|none|.{,2}|\d{,3}(\.\d{,2})?|\W*", re.IGNORECASE
)  # any text may hold these
_SHORTEST_BARE, _SHORTEST_PIECE, _SHORTEST_CUT = 6, 8, 3  # characters
_PATH_STARTS = r"(?<![\w.)\]}/\\~…])"


class Privacy:
    def __init__(self, roots: list[str], environment: Mapping[str, str]) -> None:
        self._roots, self._environment = roots, environment

    def with_variables(self, variables: Mapping[str, str]) -> "Privacy":
        return Privacy(self._roots, {**self._environment, **variables}) if variables else self

    def reply(self, reply: Reply) -> Reply:
        cleaned: Reply = reply if "value" in reply or "needs" in reply else self._clean(reply, "")
        return cleaned

    def _clean(self, data: Any, key: str) -> Any:
        if isinstance(data, str):
            return self.text(data) if key in _FROM_A_FAILURE else self.without_paths(data)
        if isinstance(data, list):
            return [self._clean(item, key) for item in data]
        if isinstance(data, dict):
            return {k: item if k in _AS_WRITTEN else self._clean(item, k) for k, item in data.items()}
        return data

    def text(self, text: str) -> str:
        if not text:
            return text
        text = self._folders.sub(_relative, text)
        found = [(*span, name) for name, value in self._values for span in _spans(text, name, value)]
        pieces, done = [], 0
        for start, end, name in sorted(found, key=lambda span: (span[0], -span[1])):
            pieces += [text[done:start], f"${name}"] if start >= done else []
            done = max(done, end)
        return self.without_paths("".join(pieces) + text[done:])

    def without_paths(self, text: str) -> str:
        """A path in the ledger or a library becomes relative, and any other keeps only its last part."""
        if "/" not in text and "\\" not in text:
            return text
        return self._other_folders("…/", self._folders.sub(_relative, text))

    @cached_property
    def _folders(self) -> re.Pattern[str]:
        folders = [*self._roots, *LIBRARY_FOLDERS, os.path.dirname(FRAMEWORK)]
        spellings = {
            spelling
            for folder in (*folders, *map(os.path.realpath, folders))
            for spelling in (folder, repr(folder)[1:-1], folder.replace(os.sep, "/"))
            if os.path.dirname(folder) != folder
        }
        longest_first = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
        return re.compile(rf"(?<![\w.])(?:{longest_first})(?:([/\\]+)|(?![\w.-]))")

    @cached_property
    def _other_folders(self) -> Callable[[str, str], str]:
        """Only a real top folder starts a path, so that `a /b/ c` is left alone."""
        home = os.path.expanduser("~")
        tops = [home] if os.path.dirname(home) != home else []
        tops += [f"/{name}" for name in os.listdir("/") if len(name) > 1 and name not in ("dev", "proc")]
        drives = ["[A-Za-z]:"] if os.name == "nt" else []
        start = f"(?:{'|'.join([*map(re.escape, tops), *drives])})"
        part = r"""[^\s/\\'":]+"""
        spaced = rf"(?<=['\"]){start}[/\\]+(?:[^\n/\\'\":]+[/\\]+)*"  # quotes tell where it ends
        bare = rf"(?:{_PATH_STARTS}|(?<=file://)){start}[/\\]+(?:{part}[/\\]+)*"
        return re.compile(f"{spaced}|{bare}").sub

    @cached_property
    def _values(self) -> list[tuple[str, str]]:
        """Each value as it is and as `repr` shows it. The secret ones come first, to name what they share."""
        values = {
            (name, spelling): None
            for name, value in sorted(self._environment.items(), key=lambda v: not _SECRET_NAME.search(v[0]))
            if name not in SET_FOR_WORKERS and not os.path.isdir(value)
            if not _EVERYDAY.fullmatch(value)
            for spelling in (value, repr(value)[1:-1])
        }
        return list(values)


def _relative(match: re.Match[str]) -> str:
    return "" if match[1] else "."


def _spans(text: str, name: str, value: str) -> Iterator[tuple[int, int]]:
    """Where `text` shows the value: whole, cut short by "...", or in pieces if it looks like a secret."""
    is_secret = bool(_SECRET_NAME.search(name))
    if value in text:
        whole = re.escape(value)
        if is_secret or (len(value) >= _SHORTEST_BARE and not value.isalpha()):
            pattern = rf"(?<!\w){whole}(?!\w)"
        else:  # an ordinary word or number, which is left where it stands within a sentence
            before = r"(?<!\w)" if len(value) >= _SHORTEST_BARE else r"(?:(?<=['\"])|(?<=[+-] )|^)"
            pattern = rf"{before}{whole}(?=['\"]|$)"
        yield from (match.span() for match in re.finditer(pattern, text, re.MULTILINE))
    if len(value) < _SHORTEST_PIECE:
        return
    for cut in re.finditer(r"\.\.\.", text):
        before, after = text[max(0, cut.start() - 200) : cut.start()], text[cut.end() : cut.end() + 200]
        head, tail = re.split("['\"]", before)[-1], re.split("['\"]", after)[0]
        if len(head) >= _SHORTEST_CUT and value.startswith(head):
            yield cut.start() - len(head), cut.start()
        if len(tail) >= _SHORTEST_CUT and value.endswith(tail):
            yield cut.end(), cut.end() + len(tail)
    looks_random = re.search(r"(?=[A-Za-z0-9]*\d)(?=[A-Za-z0-9]*[A-Za-z])[A-Za-z0-9]{12}", value)
    if (is_secret or looks_random) and not os.path.exists(value):
        pieces = {value[n : n + _SHORTEST_PIECE] for n in range(len(value) - _SHORTEST_PIECE + 1)}
        for start in range(len(text)):
            if (piece := text[start : start + _SHORTEST_PIECE]) in pieces:
                yield start, start + len(piece)

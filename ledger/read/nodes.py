"""YAML as a tree in which every scalar is the text that was typed, and knows its place."""

import re
from functools import cached_property
from typing import Any

import yaml
from yaml import events

from ledger.read.faults import Faults, Place

MAX_DEPTH = 16
MAX_SCALAR_LENGTH = 100_000

Scalar = events.ScalarEvent

_LINE_BREAK = re.compile("[\n\x85\u2028\u2029]")
# In double quotes: first the escapes that can only be meant, then those that are probably TeX.
_ESCAPE = re.compile(
    r'(?:^\s*\\ |\\(?:[\\"/]|$|[nt](?![a-z])|x[0-9A-F]{2}|[uU][0-9a-fA-F]{4}))|(\\(?:[A-Za-z]+|.))', re.M
)
_QUOTING = "Use single quotes, or a block that starts with `|`."
_SYNTAX_ADVICE = {
    "escape|hexdecimal": f"In double quotes a backslash starts an escape, which corrupts TeX. {_QUOTING}",
    "mapping values": f"Text that contains ': ' must be quoted, and keys must line up. {_QUOTING}",
    "nesting depth": f"Nesting is over the limit of {MAX_DEPTH} levels. Flatten it.",
    "tab character": "Indent with spaces, not tabs.",
    "cannot start any token": "Remove tabs and ``` fences, and quote a value that starts with @ % or `.",
    "end of stream|document indicator": "A quote or bracket that opens before this point is never closed.",
}
_GENERAL_ADVICE = (
    "Check the indentation, and put text that starts with a bracket or a symbol in single quotes."
)


class Sequence(list["Node"]):
    __slots__ = ("start_mark",)
    start_mark: Any


class Mapping(list["Node"]):
    """Keys and values, in turn."""

    __slots__ = ("start_mark",)
    start_mark: Any


Node = Scalar | Sequence | Mapping


class _Refused(Exception):
    """The rest of the file cannot be read. Its arguments are an event and a message."""


class YamlFile:
    def __init__(self, file: str, text: str, faults: Faults) -> None:
        self.file, self.text, self.faults = file, text, faults

    @cached_property
    def _lines(self) -> list[str]:
        return _LINE_BREAK.split(self.text)

    def place(self, node: Any) -> Place:
        return Place(self.file, node.start_mark.line + 1, node.start_mark.column + 1)

    def fault(self, node: Any, message: str) -> None:
        self.faults.add(self.place(node), message)

    def rest_of_line(self, node: Any) -> str:
        line: str = self._lines[node.end_mark.line]
        return line[node.end_mark.column :]

    def typed_lines(self, node: Any) -> list[str]:
        """A scalar's lines before YAML folded them, less its quotes or its block's header."""
        start, end = node.start_mark, node.end_mark
        if start.line == end.line:
            return [node.value]
        lines = self._lines[start.line : end.line + 1]
        lines[-1] = lines[-1][: end.column]
        lines[0] = "" if node.style in ("|", ">") else lines[0][start.column :]
        return list(filter(None, (line.strip(" \t'\"") for line in lines)))

    def documents(self) -> list[Node] | None:
        """The file's documents, or None after a fault that stops the reading."""
        try:
            return self._build()
        except _Refused as refusal:
            self.fault(*refusal.args)
        except yaml.MarkedYAMLError as error:
            self._syntax_fault(error)
        except yaml.reader.ReaderError as error:
            lines = self.text.encode()[: error.position].split(b"\n")
            self.faults.add(
                Place(self.file, len(lines), len(lines[-1]) + 1),
                f"the control character U+{error.character:04X} is not allowed. "
                "Delete it, and save the file as UTF-8.",
            )
        return None

    def _build(self) -> list[Node]:
        current: list[Node] = []
        parents: list[list[Node]] = []
        event: Any
        for event in iter(yaml.CBaseLoader(self.text).get_event, None):
            kind = type(event)
            if kind is Scalar:
                if event.style == '"' or event.tag or event.anchor or len(event.value) > MAX_SCALAR_LENGTH:
                    self._inspect(event)
                current.append(event)
            elif kind is events.MappingEndEvent or kind is events.SequenceEndEvent:
                current = parents.pop()
            elif kind is events.MappingStartEvent or kind is events.SequenceStartEvent:
                if len(parents) == MAX_DEPTH:
                    raise _Refused(event, f"nesting is over the limit of {MAX_DEPTH} levels. Flatten it.")
                child = Mapping() if kind is events.MappingStartEvent else Sequence()
                child.start_mark = event.start_mark
                current.append(child)
                parents.append(current)
                current = child
            elif kind is events.AliasEvent:
                raise _Refused(event, "aliases are not allowed. Write the value out, or quote a leading *.")
        return current

    def _inspect(self, scalar: Any) -> None:
        if len(scalar.value) > MAX_SCALAR_LENGTH:
            raise _Refused(
                scalar, f"a value is over the limit of {MAX_SCALAR_LENGTH:,} characters. Shorten it."
            )
        if scalar.anchor:
            self.fault(
                scalar, f"YAML drops a leading & as an anchor, and aliases are not allowed. {_QUOTING}"
            )
        if scalar.tag:
            self.fault(scalar, f"YAML drops a leading ! as a tag. {_QUOTING}")
        if scalar.style == '"' and "\\" in self.text:
            start, end = scalar.start_mark, scalar.end_mark
            lines = self._lines[start.line : end.line + 1]
            lines[-1] = lines[-1][: end.column]
            typed = "\n".join(lines)[start.column :]
            if command := next(filter(None, _ESCAPE.findall(typed)), None):
                self.fault(scalar, f"double quotes corrupt TeX: {command} is read as an escape. {_QUOTING}")

    def _syntax_fault(self, error: Any) -> None:
        mark = error.problem_mark
        advice = next(
            (text for cause, text in _SYNTAX_ADVICE.items() if re.search(cause, error.problem)),
            _GENERAL_ADVICE,
        )
        if "\xa0" in "".join(self._lines[max(mark.line - 1, 0) : mark.line + 1]):
            advice = "There is a no-break space here. Replace it with a plain space."
        if any(line.startswith("<<<<<<< ") for line in self._lines):
            advice = "The file has git's conflict markers. Finish the merge."
        self.faults.add(
            Place(self.file, mark.line + 1, mark.column + 1), f"bad YAML: {error.problem}. {advice}"
        )

"""What `ledger mutate` asks of a worker: run a check with a fault planted, or say which code it runs."""

from typing import NamedTuple, TypedDict


class Fault(NamedTuple):
    """An expression of the user's, and the wrong one to put in its place."""

    file: str  # from the ledger's root, with forward slashes
    line: int
    start: int  # offsets into the source, as UTF-8 with plain line ends
    end: int
    kind: str
    original: str
    replacement: str

    def planted_in(self, source: str) -> str:
        """Every later line keeps its number."""
        data = source.encode()
        padding = "\n" * data.count(b"\n", self.start, self.end)
        return f"{data[: self.start].decode()}({self.replacement}{padding}){data[self.end :].decode()}"


class Reach(TypedDict):
    """The user's code that one process ran."""

    files: list[str]  # that it imported
    lines: list[tuple[str, int]]  # a file and a line that ran, or minus the first line of a function called
    names: list[str]  # the globals and attributes that those functions mention
    # Lines that ran during an import, each with the file and line of the top-level statement that called.
    imported: list[tuple[str, int, str, int]]

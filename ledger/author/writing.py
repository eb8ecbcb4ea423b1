"""Adding files to a ledger. Nothing is overwritten, and what would leave it unreadable is taken back."""

import os
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from ledger.author.schema import SCHEMA_FILE
from ledger.errors import LedgerError
from ledger.read import Ledger, read_settings
from ledger.run.reading import read_cached


class Block(str):
    """Text to be written as a YAML block, where a backslash is only a backslash."""


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(
    Block, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", f"{text}\n", "|")
)
_Dumper.add_representer(
    tuple, lambda dumper, items: dumper.represent_sequence("tag:yaml.org,2002:seq", items, True)
)


def claim_file(folder: Path, contents: Mapping[str, Any], comment: str = "") -> str:
    """The YAML of a claim file that is to stand in `folder`. Empty keys are left out."""
    header = f"# yaml-language-server: $schema={SCHEMA_FILE}\n" if (folder / SCHEMA_FILE).exists() else ""
    return (
        header
        + comment
        + yaml.dump(filled(contents), Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10**6)
    )


def filled(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


def has_claim_files(root: Path) -> bool:
    files = (root / read_settings(root).claims).rglob("[!.]*")
    return any(file.suffix.lower() in (".yaml", ".yml") for file in files)


def existing_ledger(root: Path) -> Ledger | None:
    """To add to, and not to judge. None while there is no claim file yet."""
    return read_cached(root, for_verdicts=False) if has_claim_files(root) else None


def free_path(folder: Path, stem: str, suffix: str) -> Path:
    """`stem`, numbered if a file or a folder has that name."""
    paths = (folder / (stem if number == 1 else f"{stem}_{number}") for number in count(1))
    return next(
        Path(f"{path}{suffix}") for path in paths if not (path.is_dir() or os.path.lexists(f"{path}{suffix}"))
    )


def replace_file(path: Path, text: str) -> None:
    """An interruption leaves the old file whole."""
    scratch = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        scratch.write_text(text, encoding="utf-8", newline="\n")
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def add_files(root: Path, files: Mapping[Path, str], *, lint: bool = True) -> None:
    """Create all of `files`, or none of them."""
    made: list[Path] = []
    try:
        for path, text in files.items():
            for folder in reversed([folder for folder in path.parents if not folder.exists()]):
                folder.mkdir()
                made.append(folder)
            with path.open("x", encoding="utf-8", newline="\n") as file:
                made.append(path)
                file.write(text)
        if lint:
            read_cached(root, for_verdicts=False)
    except (OSError, LedgerError) as error:
        for path in reversed(made):
            with suppress(OSError):
                path.rmdir() if path.is_dir() else path.unlink()
        if isinstance(error, OSError):
            raise LedgerError(
                f"Cannot write {error.filename}: {error.strerror}. Nothing was added."
            ) from None
        raise LedgerError(
            f"Nothing was added, since the ledger would have been unreadable:\n{error}"
        ) from None

"""Reports on disk. A file is replaced whole or not at all, and only if claim-ledger wrote it."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from operator import itemgetter
from pathlib import Path
from typing import Any

import orjson

from ledger.errors import LedgerError
from ledger.records import FORMAT_VERSION, Document, Run

JSON_NAME, PAGE_NAME = "ledger.json", "ledger.html"
# How each kind of file begins. Files of earlier releases have to match too.
_SIGNATURES = {
    ".json": rb'\s*\{\s*"version":\s*\d+,\s*"run":\s*\{\s*"started":.*"seed":.*"selection":',
    ".html": rb".*Content-Security-Policy.*<title>Claim ledger",
    ".xml": rb'.*<testsuites name="claims".*<property name="seed"',
    ".svg": rb'<svg [^>]* role="img">\s*<title>[^<]*\d hold[^<]*</title>\s*<clipPath id="corners">',
    ".tex": rb"% Written by `ledger export`",
}
_SIGNED_WITHIN = 8192  # bytes


def is_ours(path: Path) -> bool:
    """Whether `path` is a report or an export that some release of claim-ledger wrote."""
    try:
        with path.open("rb") as file:
            start = file.read(_SIGNED_WITHIN)
    except OSError:
        return False
    return re.match(_SIGNATURES[path.suffix], start, re.DOTALL) is not None


def refuse_foreign(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.is_file() and path.stat().st_size and not is_ours(path):
            raise LedgerError(
                f"{path} was not written by claim-ledger, which will not replace it. "
                "Move it, or choose another folder."
            )


def write_atomically(path: Path, data: bytes) -> None:
    refuse_foreign([path])
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(data)
        draft.replace(target)
    except OSError as error:
        raise LedgerError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_reports(document: Document, folder: Path, memo: Callable[[str, Callable[[], str]], str]) -> Path:
    """If either file cannot be written, neither is left."""
    from ledger.report.html import render

    page = render(document, memo).encode()
    write_atomically(folder / JSON_NAME, orjson.dumps(document, option=orjson.OPT_APPEND_NEWLINE))
    try:
        write_atomically(folder / PAGE_NAME, page)
    except BaseException:
        remove(folder / JSON_NAME)
        raise
    return folder / PAGE_NAME


def remove(path: Path) -> None:
    try:
        path.resolve().unlink()
    except OSError:
        with suppress(OSError):  # a read-only folder may still let its files be emptied
            os.truncate(path, 0)


def _migrate(check: Any) -> None:
    """The first release kept a formula's `for` under `domains`, and had no `typed`."""
    if "domains" in check:
        kinds = check.pop("domains")
        check.setdefault("typed", {"formula": [check["check"]], **({"for": kinds} if kinds else {})})


def read_document(path: Path) -> Document:
    try:
        document: Document = orjson.loads(path.read_bytes())
        version, _ = document["version"], document["run"]
        if version == FORMAT_VERSION:
            itemgetter(*Document.__required_keys__)(document)
            itemgetter(*Run.__required_keys__)(document["run"])
            for entry in (*document["claims"], *document["hypotheses"]):
                for check in entry["checks"]:
                    _migrate(check)
    except OSError as error:
        raise LedgerError(f"Cannot read {path}: {error.strerror}. Run `ledger verify` first.") from None
    except (ValueError, KeyError, TypeError):
        raise LedgerError(f"{path} is not a ledger report. Run `ledger verify` again.") from None
    if version != FORMAT_VERSION:
        raise LedgerError(
            f"{path} has format version {version}, and this release reads {FORMAT_VERSION}. Upgrade."
        )
    return document

"""The BibTeX files beside the claims, as plain-text citations."""

import json
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from ledger.read.contents import Memo
from ledger.read.faults import Faults, Place
from ledger.records import Citation

VENUE_FIELDS = (
    "journal",
    "journaltitle",
    "booktitle",
    "school",
    "institution",
    "publisher",
    "howpublished",
    "note",
)
_LINK_IN_TEXT = re.compile(r"\\(?:url|href)\s*\{\s*(https?://[^{}\s]*)\s*\}")


def read_citations(
    texts: dict[str, str], memo: Memo | None, faults: Faults
) -> tuple[dict[str, Citation], list[str]]:
    """The citations by key, and the words of any file that could not be read to its end."""
    if not texts:
        return {}, []
    entries, broken = json.loads(
        memo(f"citations {json.dumps(texts)}", lambda: _parse(texts)) if memo else _parse(texts)
    )
    citations: dict[str, Citation] = {}
    for key, citation, file, line in entries:
        if citations.setdefault(key, citation) != citation:
            faults.add(Place(file, line, 1), f"duplicate citation {key!r}, unlike the first. Keep one.")
    for file, line, cause in broken:
        faults.add(Place(file, line, 1), f"bad BibTeX: {cause}. Mend the entry or remove it.")
    return citations, [
        word for file in {file for file, *_ in broken} for word in re.findall(r"[\w.:-]+", texts[file])
    ]


def _parse(texts: dict[str, str]) -> str:
    from ledger.manuscript.bibtex import Library, tokens_of
    from ledger.tex.plain import plain

    library = Library(texts)
    entries: list[Any] = [
        (
            entry.key,
            _citation(entry.fields, lambda tex: plain(tokens_of(tex), library.macros)),
            entry.file,
            entry.line,
        )
        for entry in library.entries
    ]
    return json.dumps([entries, library.broken])


def _citation(fields: dict[str, str], as_text: Callable[[str], str]) -> Citation:
    def first(*names: str) -> str:
        return as_text(next((fields[name] for name in names if fields.get(name)), ""))

    return {
        "author": first("author", "editor"),
        "title": first("title"),
        "year": first("year", "date"),
        "venue": first(*VENUE_FIELDS),
        "url": _url(fields),
        "imported": first("imported"),
        "not_imported": first("notimported"),
    }


def _url(fields: dict[str, str]) -> str:
    from ledger.tex.tokens import unescaped

    url, doi, eprint = (
        unescaped(re.sub(r"\\(url|doi|path)\b", "", fields.get(name, ""))).strip()
        for name in ("url", "doi", "eprint")
    )
    if re.match("https?://", url):
        return url
    if doi:
        return "https://doi.org/" + quote(
            re.sub(r"(?i)^((https?://)?(dx\.)?doi\.org/|doi:\s*)", "", doi), "/%():;,+"
        )
    if (
        eprint
        and fields.get("archiveprefix", fields.get("eprinttype", "arxiv")).strip("{}").lower() == "arxiv"
    ):
        return (
            eprint
            if re.match("https?://", eprint)
            else "https://arxiv.org/abs/" + re.sub("(?i)^arxiv:", "", eprint)
        )
    link = _LINK_IN_TEXT.search(f"{fields.get('howpublished')} {fields.get('note')}")
    return unescaped(link[1]) if link else ""

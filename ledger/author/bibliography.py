"""The BibTeX entries that drafted claims cite, copied from the paper's own files."""

import logging
from collections.abc import Iterable
from pathlib import Path

from bibtexparser.entrypoint import parse_string

from ledger.manuscript.files import Files

_FIELDS = (
    *("author", "editor", "title", "year", "date", "journal", "journaltitle", "booktitle", "publisher"),
    *("howpublished", "url", "doi", "eprint", "archiveprefix", "eprinttype"),
)


def entries(keys: Iterable[str], sources: list[Path], encoding: str) -> str:
    """An entry for each key: the paper's, or else one to fill in."""
    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)
    texts = [Files(source, encoding).read(source) for source in sources]
    known = parse_string("\n".join(texts)).entries_dict
    written = []
    for key in keys:
        kind, fields = "misc", {"note": "Cited by the paper. Fill in this entry."}
        if key in known:
            kind = known[key].entry_type
            fields = {
                field.key.lower(): field.value for field in known[key].fields if field.key.lower() in _FIELDS
            }
        body = "".join(f"  {name} = {{{' '.join(str(value).split())}}},\n" for name, value in fields.items())
        written.append(f"@{kind}{{{key},\n{body}}}\n")
    return "\n".join(written)

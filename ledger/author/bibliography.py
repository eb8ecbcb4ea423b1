"""The BibTeX entries that drafted claims cite, copied from the paper's own files."""

from collections.abc import Iterable

from ledger.manuscript import Manuscript
from ledger.manuscript.bibtex import Library, tokens_of
from ledger.manuscript.files import Files
from ledger.read.citations import VENUE_FIELDS
from ledger.tex.macros import Macros, expanded
from ledger.tex.stream import Allowance, Stream
from ledger.tex.tokens import UnreadableManuscript, name_of

_FIELDS = (
    *("author", "editor", "title", "year", "date"),
    *VENUE_FIELDS,
    *("url", "doi", "eprint", "archiveprefix", "eprinttype"),
)


def entries(keys: Iterable[str], manuscript: Manuscript, encoding: str) -> str:
    """An entry for each key that stands on its own: the paper's, or else one to fill in."""
    library = Library({str(path): Files(path, encoding).read(path) for path in manuscript.bibliographies})
    macros = {**library.macros, **manuscript.macros}
    written = []
    for key in keys:
        kind, fields = "misc", {"note": "Cited by the paper. Fill in this entry."}
        if entry := library.find(key):
            kind = entry.kind
            fields = {
                name: _written_out(entry.fields[name], macros) for name in _FIELDS if name in entry.fields
            }
        body = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
        written.append(f"@{kind}{{{key},\n{body}}}\n")
    return "\n".join(written)


def _written_out(value: str, macros: Macros) -> str:
    tokens = tokens_of(value)
    if macros.keys().isdisjoint(token.text for token in tokens):
        return value
    try:
        tex = name_of(expanded(Stream(tokens, Allowance(100_000)), macros))
    except UnreadableManuscript:
        return value
    return tex if tex.count("{") == tex.count("}") else value

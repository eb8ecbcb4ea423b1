"""The keys by which a claim takes its numbers from the paper: `table`, and `{after: WORDS}`."""

from ledger.printed import is_readable, looks_numeric
from ledger.read.keys import TABLE_KEYS, VALUE_KEYS
from ledger.read.model import Claim, Quote, QuoteKind
from ledger.read.nodes import Mapping, Node
from ledger.read.values import Values, is_empty


def read_table(values: Values, claim: Claim, node: Node) -> None:
    fields = values.fields(node, "`table`", TABLE_KEYS) if isinstance(node, Mapping) else {"label": node}
    if "label" not in fields:
        values.fault(node, "`table` needs the table's `label`. Add it.")
        return
    quote = _quote(values, "table", values.text_of(fields["label"], "a table's label"), fields["label"])
    quote["only"], quote["skip"] = (
        [values.text_of(item, "a heading") for item in values.items(fields.get(key))]
        for key in ("only", "skip")
    )
    claim.quotes.append(quote)


def read_reported(values: Values, claim: Claim, node: Node) -> None:
    for name, (key, value) in values.pairs(node, "`reported`").items():
        if is_empty(value):
            values.fault(
                key, f"the reported value {name!r} is empty. Give it; in braces, a comma ends a number."
            )
        elif not isinstance(value, Mapping):
            typed = claim.reported[name] = values.text_of(value, "a reported value")
            if not is_readable(typed) and looks_numeric(typed):
                claim.quotes.append(_quote(values, "unreadable", typed, value, name))
        elif len(fields := values.fields(value, "a reported value", VALUE_KEYS)) != 1 or len(value) != 2:
            values.fault(value, "write a value, or {after: WORDS}. Put words with a comma in single quotes.")
        elif "text" in fields:
            claim.reported[name] = values.text_of(fields["text"], "`text`")
        else:
            claim.reported[name] = ""  # keeps its place until the paper is read
            claim.quotes.append(
                _quote(values, "after", values.text_of(fields["after"], "`after`"), value, name)
            )


def _quote(values: Values, kind: QuoteKind, text: str, node: Node, name: str = "") -> Quote:
    _, line, column = values.place(node)
    return {"kind": kind, "text": text, "name": name, "line": line, "column": column}

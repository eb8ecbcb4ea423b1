"""Gathers the views of a Document and fills the templates with them.

The loop over claims runs up to 10,000 times, so it uses filters, which Jinja calls directly, and leaves
macros, which cost ten times as much, to what few claims have.
"""

from base64 import b64encode
from hashlib import sha256

from markupsafe import Markup

from ledger.outcomes import GUARANTEES
from ledger.records import Document
from ledger.report import rewording, standing, wording
from ledger.report.failures import next_step
from ledger.report.html import downloads, graph, phrases, printed_table, replays
from ledger.report.html.environment import TEMPLATES, Environment
from ledger.report.html.memo import Memo, just_compute
from ledger.report.html.overview import MOST_NAMED, MOST_PAPERS, groups, overview
from ledger.report.html.relations import Relations
from ledger.report.html.typesetter import Typesetter

# It runs before the body is read. A viewer may block scripts in ways that CSS and `noscript` cannot see.
_FIRST_SCRIPT = 'document.documentElement.classList.add("scripted");'


def render(document: Document, memo: Memo = just_compute) -> str:
    """The whole page. `memo(key, compute)` may return what `compute()` gave for that key before."""
    relations = Relations(document)
    typesetter = Typesetter(document["files"])
    environment = Environment()
    environment.filters.update(
        link=relations.link,
        links=relations.links,
        reach=relations.reach,
        prose=typesetter.prose,
        caption=typesetter.caption,
        formula=typesetter.formula,
        inline_formula=typesetter.inline_formula,
        counted=wording.counted,
        marked_table=printed_table.marked,
        strength=wording.strength,
        trusts_code=wording.trusts_code,
        standing=standing.standing,
        next_step=next_step,
        groups=groups,
        changed_wordings=rewording.changed,
        word_runs=rewording.runs,
        pieces=rewording.pieces,
        message=phrases.message,
        worth=phrases.worth,
        contents=phrases.contents,
        authors=phrases.authors,
        check_names=phrases.check_names,
        compared=phrases.compared,
        margin=phrases.margin,
        particulars=phrases.particulars,
        as_typed=phrases.as_typed,
        replayed_values=replays.rows,
        csv_url=lambda table: downloads.csv_url(table, memo),
        csv_name=downloads.csv_name,
        data_url=downloads.data_url,
        cell=downloads.cell_text,
    )
    environment.globals.update(
        wording=wording, standing=standing, guarantees=GUARANTEES, inline_rows=downloads.INLINE_ROWS
    )
    summary = overview(document)
    script = _joined("entries.js", "search.js", "filters.js", "address.js", "page.js")
    return environment.get_template("page.html.jinja").render(
        document=document,
        run=document["run"],
        overview=summary,
        relations=relations,
        rests_on=relations.rests_on,
        would_fall=relations.would_fall,
        most_papers=MOST_PAPERS,
        most_named=MOST_NAMED,
        graph=graph.draw(relations, memo),
        font=lambda: typesetter.font(memo),
        style=Markup(_joined("page.css", "overview.css", "entry.css", "printed_table.css", "small.css")),
        script=Markup(script),
        first_script=Markup(_FIRST_SCRIPT),
        script_hashes=[
            b64encode(sha256(each.encode()).digest()).decode() for each in (_FIRST_SCRIPT, script)
        ],
    )


def _joined(*names: str) -> str:
    return "".join((TEMPLATES / name).read_text(encoding="utf-8") for name in names)

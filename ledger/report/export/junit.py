"""JUnit XML. Only `holds` is a pass: what the gate accepts without its holding is shown as skipped."""

import re
from collections import Counter
from xml.etree import ElementTree

from ledger.records import Document, Entry
from ledger.report.wording import grade_phrase, partial_run

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def report(document: Document) -> str:
    run = document["run"]
    entries = document["claims"] + document["hypotheses"]
    results = Counter(map(_result, entries))
    totals = {
        "name": "claims",
        "tests": str(len(entries)),
        "failures": str(results["failure"]),
        "errors": str(results["error"]),
        "skipped": str(results["skipped"]),
        "time": f"{run['seconds']:.3f}",
    }
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals, timestamp=run["started"])
    properties = ElementTree.SubElement(suite, "properties")
    for name, value in ("commit", run["commit"]), ("seed", str(run["seed"])), ("partial", partial_run(run)):
        if value:
            ElementTree.SubElement(properties, "property", name=name, value=value)
    suite.extend(_case(entry, document["files"][entry["file"]]["paper"]) for entry in entries)
    ElementTree.indent(root)
    xml = _NOT_XML.sub(lambda match: ascii(match[0])[1:-1], ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{xml}\n'


def _result(entry: Entry) -> str | None:
    if not entry["accepted"]:
        return "error" if entry["verdict"] == "error" else "failure"
    return None if entry["verdict"] == "holds" else "skipped"


def _case(entry: Entry, paper: str) -> ElementTree.Element:
    case = ElementTree.Element(
        "testcase",
        name=entry["id"],
        classname=paper or entry["file"],
        file=entry["file"],
        line=str(entry["line"]),
        time=f"{sum(check.get('seconds', 0) for check in entry['checks']):.3f}",
    )
    if result := _result(entry):
        element = ElementTree.SubElement(case, result, type=entry["verdict"], message=_message(entry))
        details = (text for check in entry["checks"] for text in (check.get("witness"), check.get("output")))
        # GitLab shows the text, and ignores the message.
        element.text = "\n".join(filter(None, (_message(entry), *details)))
    summary = ", ".join(filter(None, (entry["verdict"], grade_phrase(entry))))
    ElementTree.SubElement(case, "system-out").text = f"{summary}\n{entry['statement']}"
    return case


def _message(entry: Entry) -> str:
    message: str = entry["verdict"]
    if entry["verdict"] == "holds-if":
        message += f": not established, since it rests on {', '.join(entry.get('open_hypotheses', ()))}"
    elif "reason" in entry:
        message += f": {entry['reason']}"
    if "expect" in entry:
        message += f" (expected {entry['expect']}: {entry.get('because', '').strip()})"
    return message

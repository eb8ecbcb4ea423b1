"""`{command: PROGRAM ...}`: results that a program prints, as a JSON object on its last line."""

from collections.abc import Mapping
from typing import Any

from ledger.check.finding import Unusable
from ledger.check.outside import programs
from ledger.check.outside.results import Results, in_json, limited, parse_json, tables_unwrapped


def results_of(command: str, options: Mapping[str, Any]) -> Results:
    status, output = programs.run(options["arguments"])
    if status:
        ending = f"exited with status {status}" if status > 0 else f"was ended by signal {-status}"
        raise Unusable(f"`{command}` {ending}. Its output says why.")
    line = output.rstrip().rpartition("\n")[2].strip()
    try:
        data = parse_json(line) if line.startswith("{") else None
    except ValueError:
        data = None
    if data is None:
        advice = (
            "In R, write it with `cat`, not `print`." if line.startswith("[1] ") else "Print it on one line."
        )
        raise Unusable(
            f'the last line that `{command}` prints has to be a JSON object, such as {{"accuracy": 0.93}}, '
            f"and it is {repr(line[:200]) if line else 'missing'}. {advice}"
        )
    origin = "the command's output"
    return Results(limited(tables_unwrapped(in_json(data)), origin), origin, f"It ran `{command}`.", {})

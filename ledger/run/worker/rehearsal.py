"""Python loads and specialises code as it first runs it. A template pays for that once, for all its forks."""

import json
from importlib.util import decode_source

from ledger.check.evidence import Evidence
from ledger.check.kinds import symbolic
from ledger.run.messages import Request
from ledger.run.worker import tasks

_ROUNDS = 16  # the interpreter specialises a function after eight calls


@symbolic
def trivial(ev: Evidence) -> None:
    ev.equal(1, 1)


def rehearse() -> None:
    compile(decode_source(b"pass"), "", "exec")
    job: Request = {
        "form": "function",
        "target": f"{__name__}:trivial",
        "module": __name__,
        "options": None,
        "reported": {},
        "handed": {},
        "preload": (),
        "seed": 0,
        "own_seed": 0,
        "origin": "",
        "fault": None,
    }
    for _ in range(_ROUNDS):
        json.loads(json.dumps(tasks.perform(job)))

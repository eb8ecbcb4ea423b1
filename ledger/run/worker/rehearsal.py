"""Python loads and specialises code as it first runs it. A template pays for that once, for all its forks."""

import json
import sys
from importlib.util import decode_source
from pathlib import Path

from ledger.check.evidence import Evidence
from ledger.check.kinds import symbolic
from ledger.run.messages import Request
from ledger.run.worker import tasks

_ROUNDS = 16  # the interpreter specialises a function after eight calls


@symbolic
def trivial(ev: Evidence) -> None:
    ev.equal(1, 1)


def rehearse() -> None:
    # With its source at hand, as a user's module has it, the check is also quoted and reviewed.
    loader = sys.modules[__name__].__loader__
    vars(loader)["compiled_source"] = decode_source(Path(__file__).read_bytes()).split("\n")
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
    del vars(loader)["compiled_source"]

"""Earlier results, each reused only while every input that was observed is as it was."""

import os
import platform
import sys
from collections.abc import Iterable
from functools import cache
from typing import Literal, NotRequired, TypedDict

import orjson

from ledger.records import CheckResult
from ledger.run.environment import native_variables
from ledger.run.fingerprints import digest
from ledger.run.installation import FRAMEWORK, packages_fingerprint, sources_fingerprint
from ledger.run.jobs import Context, Inputs, Job
from ledger.run.present import Present
from ledger.run.store import Store

# Which results may be reused: any, none, or only those that an earlier step of this CI job computed.
Reuse = Literal["any", "none", "this job"]
_NAMES_A_CI_JOB = ("GITHUB_RUN_ID", "GITHUB_RUN_ATTEMPT", "GITHUB_JOB", "CI_JOB_ID", "BUILD_ID")


class _Row(TypedDict):
    seconds: float
    because: NotRequired[str]  # why there is no result
    result: NotRequired[CheckResult]
    inputs: NotRequired[list[str]]  # the keys of its `Inputs`
    timeout: NotRequired[float]
    ci_job: NotRequired[str]


@cache
def software() -> dict[str, str]:
    return {
        "Python": digest(f"{sys.version} {sys.executable} {platform.machine()}"),
        "the installed packages": packages_fingerprint(),
        "claim-ledger": sources_fingerprint(FRAMEWORK),
    }


def in_ci() -> bool:
    return os.environ.get("CI", "").lower() not in ("", "0", "false")


def _ci_job() -> str:
    """Differs for a cache that was committed, or restored from another job."""
    import psutil

    return digest(repr([round(psutil.boot_time()), *map(os.environ.get, _NAMES_A_CI_JOB)]))


class Shelf:
    """The rows that a store held at one moment: those of the work tree, or of the revision last compared."""

    def __init__(self, store: Store, side: Literal["", "revision "] = "") -> None:
        self.store, self.side = store, side
        self.results, self.inputs = store.load(f"{side}results"), store.load(f"{side}inputs")


class Cache:
    """Reads from its own shelf and then from those lent to it, and writes only to its own."""

    def __init__(
        self, shelf: Shelf, context: Context, present: Present, reuse: Reuse, lent: Iterable[Shelf] = ()
    ) -> None:
        self._shelf, self._shelves, self._present, self._reuse = shelf, [shelf, *lent], present, reuse
        shelf.store.create()
        self._ci_job = _ci_job() if in_ci() else ""
        self._setting = Inputs(
            software()
            | {
                "the seed": str(context.seed),
                "the ledger's folder or settings": digest(repr(context._replace(seed=0, root=present.root))),
                "a variable that compiled code reads": digest(
                    repr(sorted(native_variables(present.environment).items()))
                ),
            }
        )
        self.look_again()
        self._live_inputs: set[str] = set()
        self._new_results: dict[str, bytes] = {}
        self._new_inputs: dict[str, bytes] = {}

    def look_again(self) -> None:
        self._changes: dict[str, str | None] = {self._setting.key: None}

    def recall(self, key: str, job: Job) -> CheckResult | str:
        """The job's earlier result, or the reason why it has to run."""
        reason = "there is no earlier result for this check and these values"
        for shelf in self._shelves:
            if key not in shelf.results:
                continue
            row: _Row = orjson.loads(shelf.results[key])
            job.expected_seconds = row["seconds"]
            if not (reason := self._objection(row, job, shelf)):
                if shelf is not self._shelf:
                    self._new_results[key] = shelf.results[key]
                    self._new_inputs |= {name: shelf.inputs[name] for name in row["inputs"]}
                self._live_inputs.update(row["inputs"])
                return row["result"]
        return "the run was fresh, by --fresh or because CI is set" if self._reuse == "none" else reason

    def _objection(self, row: _Row, job: Job, shelf: Shelf) -> str:
        if "result" not in row:
            return row["because"]
        if self._reuse == "none" or (self._reuse == "this job" and row["ci_job"] != self._ci_job):
            return "its earlier result is not from this CI job"
        for key in row["inputs"]:
            if key not in shelf.inputs:
                return "the record of its inputs was lost"
            if key not in self._changes:
                self._changes[key] = self._first_change(orjson.loads(shelf.inputs[key]))
            if change := self._changes[key]:
                return change
        return "its time limit was lowered" if row["timeout"] > job.timeout else ""

    def _first_change(self, read: dict[str, str]) -> str | None:
        for name, earlier in read.items():
            if name in self._setting.read:
                if self._setting.read[name] != earlier:
                    return f"{name} changed"
            elif self._present.of(name) != earlier:
                return f"{self._present.described(name)} changed"
        return None

    def remember(self, key: str, job: Job, result: CheckResult, inputs: list[Inputs], seconds: float) -> None:
        row: _Row = {"seconds": seconds}
        if result["outcome"] == "error":
            row["because"] = "it ended in an error last time, and errors are never cached"
        elif "uncacheable" in result:
            row["because"] = f"{result['uncacheable']}, so it runs every time"
        elif changed := [name for group in inputs for name in group.changed]:
            row["because"] = f"{self._present.described(changed[0])} changed while it last ran"
        else:
            groups = {group.key: group for group in (self._setting, *inputs)}
            for name in groups.keys() - self._live_inputs:
                self._new_inputs[name] = groups[name].encoded
            self._live_inputs.update(groups)
            row |= {"result": result, "inputs": list(groups), "timeout": job.timeout, "ci_job": self._ci_job}
        self._new_results[key] = orjson.dumps(row)

    def flush(self) -> None:
        store, side = self._shelf.store, self._shelf.side
        store.save(f"{side}inputs", self._new_inputs)
        store.save(f"{side}results", self._new_results)
        self._new_inputs, self._new_results = {}, {}

    def keep_only(self, keys: set[str]) -> None:
        """After a run of the whole ledger, drop what none of its checks needs."""
        shelf = self._shelf
        shelf.store.save(f"{shelf.side}results", {}, shelf.results.keys() - keys)
        shelf.store.save(f"{shelf.side}inputs", {}, shelf.inputs.keys() - self._live_inputs)

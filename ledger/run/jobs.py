"""What the runner is asked to do, and what comes back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, Protocol

import orjson

from ledger.check.seeding import derive
from ledger.check.sharing import seed_name
from ledger.outcomes import OutsideKind
from ledger.run.fingerprints import digest
from ledger.run.messages import Reply, Request
from ledger.run.trials import Fault, Reach


class Context(NamedTuple):
    """What all the jobs of a run have in common."""

    root: str
    paths: tuple[str, ...]  # the import path, relative to the root
    seed: int
    memory_mb: float
    spawn: bool
    origin: str = ""  # under `ledger mutate`, the folder of which each lane works in a copy


@dataclass(eq=False, slots=True)
class Job:
    form: Literal["function", "formula", "pytest", "shared", OutsideKind]
    target: str
    timeout: float
    options: Mapping[str, Any] | None = None
    reported: dict[str, str] = field(default_factory=dict)
    handed: dict[str, str] = field(default_factory=dict)  # the shared values that it has asked for
    preload: tuple[str, ...] = ()
    expected_seconds: float = 0
    fault: Fault | None = None
    withdrawn: bool = False  # its result is no longer wanted

    @property
    def module(self) -> str:
        return self.target.partition(":")[0] if self.form in ("function", "shared") else ""

    @property
    def key(self) -> str:
        """Equal for jobs that ask the same question."""
        return digest(orjson.dumps((self.form, self.target, self.options, self.reported)))

    def message(self, context: Context) -> Request:
        seed = context.seed
        return {
            "origin": context.origin,
            "fault": tuple(self.fault) if self.fault else None,
            "form": self.form,
            "target": self.target,
            "module": self.module,
            "options": self.options,
            "reported": self.reported,
            "handed": self.handed,
            "preload": self.preload,
            "seed": seed,
            "own_seed": derive(seed, seed_name(self.target) if self.form == "shared" else self.target),
        }


@dataclass(frozen=True)
class Inputs:
    """What one process read and wrote. Those of a template or a module belong to many checks."""

    read: dict[str, str]
    unobservable: str | None = None  # the first thing that it did which the cache cannot follow
    changed: Sequence[str] = ()  # the inputs that changed while it ran
    blind_since: float | None = None  # the time from which it may have read any file unseen

    @cached_property
    def encoded(self) -> bytes:
        return orjson.dumps(self.read)

    @cached_property
    def key(self) -> str:
        return digest(self.encoded)


@dataclass(slots=True)
class Finished:
    reply: Reply
    inputs: list[Inputs] = field(default_factory=list)
    output: str = ""
    seconds: float = 0
    shared_seconds: float = 0  # spent on the shared values that it used
    reaches: list[Reach] = field(default_factory=list)  # only under `ledger mutate`


class Lane(Protocol):
    """Runs one job at a time. `abort` may be called from another thread."""

    def run(self, job: Job) -> Finished: ...
    def abort(self) -> None: ...
    def close(self) -> None: ...

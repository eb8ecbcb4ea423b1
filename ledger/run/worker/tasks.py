"""Doing one job in this process, and wording the reply."""

import os
import sys
from importlib import import_module
from time import monotonic
from typing import cast

from ledger.check import sharing
from ledger.check.failures import explain
from ledger.check.finding import Unusable
from ledger.check.functions import Setting, load, run_function
from ledger.check.seeding import derive, seed_globals
from ledger.outcomes import OUTSIDE_KINDS, OutsideKind
from ledger.run.messages import Reply, Request
from ledger.run.worker.imports import forget_user_modules
from ledger.run.worker.observer import bound_test_files
from ledger.run.worker.shadowing import prefer_own


def import_checks(job: Request) -> None:
    sharing.handed = job["handed"]
    seed_globals(derive(job["seed"], job["module"]))
    prefer_own(job["module"])
    try:
        import_module(job["module"])
    except ModuleNotFoundError as error:
        if f"{job['module']}.".startswith(f"{error.name}."):
            file = job["module"].replace(".", "/")
            raise Unusable(
                f"there is no module {job['module']}. Create {file}.py, or mend `check`."
            ) from None
        raise


def perform(job: Request) -> Reply:
    sharing.handed = job["handed"]
    try:
        reply = _TASKS[job["form"]](job)
    except BaseException as error:
        return failure(error)
    return {"needs": request} if (request := sharing.missing()) else reply


def failure(error: BaseException) -> Reply:
    return {"needs": request} if (request := sharing.missing()) else {"failure": explain(error)}


def setting_of(job: Request) -> Setting:
    return Setting(job["target"], job["own_seed"], job["reported"], os.getcwd())


def _function(job: Request) -> Reply:
    return {"result": run_function(setting_of(job), forget_user_modules)}


def _formula(job: Request) -> Reply:
    from ledger.check.formulas import run_formula

    if "bundle" not in job["options"]:
        return {"result": run_formula(job["options"])}
    results = []
    for source in job["options"]["bundle"]:
        started = monotonic()
        results.append(run_formula(source))
        results[-1]["seconds"] = monotonic() - started
    return {"results": results}


def _bound_test(job: Request) -> Reply:
    from ledger.check.bound_test import run_bound_test

    bound_test_files.append(os.path.abspath(job["target"].partition("::")[0]))
    seed_globals(job["own_seed"])
    return {"result": run_bound_test(job["target"], job["own_seed"])}


def _outside(job: Request) -> Reply:
    from ledger.check.outside import run_outside

    return {
        "result": run_outside(cast(OutsideKind, job["form"]), job["target"], job["options"], job["reported"])
    }


def _shared(job: Request) -> Reply:
    name, bits, arguments = job["target"].split(" ")
    if int(bits) != sharing.DEFAULT_BITS or "mpmath" in sys.modules:
        mp = import_module("mpmath").mp
        if mp.prec != int(bits):
            forget_user_modules()
            mp.prec = int(bits)
            load(name)
            mp.prec = int(bits)
    function = load(name).__wrapped__
    args, options = sharing.unpack(arguments)
    seed_globals(job["own_seed"])
    return {"value": sharing.pack(sharing.compute(function, job["own_seed"], args, dict(options)))}


_TASKS = {"function": _function, "formula": _formula, "pytest": _bound_test, "shared": _shared}
_TASKS |= dict.fromkeys(OUTSIDE_KINDS, _outside)

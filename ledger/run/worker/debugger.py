"""One Python check under pdb, in a process that has the terminal."""

import os
import pdb
import sys
from types import TracebackType

from ledger.check.evidence import Evidence
from ledger.check.failures import explain
from ledger.check.finding import GaveUp
from ledger.check.functions import call, load_check
from ledger.check.precision import working_digits
from ledger.check.seeding import seed_globals
from ledger.check.sharing import use_run_seed
from ledger.check.source import unwrapped
from ledger.run.installation import FRAMEWORK
from ledger.run.messages import Request
from ledger.run.worker.tasks import import_checks, setting_of


def debug(job: Request, paths: list[str]) -> None:
    """Stop at the check's first line, and again where a comparison fails or an exception arises."""
    sys.path[:0] = paths
    use_run_seed(job["seed"])
    setting = setting_of(job)
    try:
        import_checks(job | {"handed": None})  # shared values are computed in place
        function, marking = load_check(setting.target)
    except Exception as error:
        sys.exit(explain(error))
    if marking.digits:
        import mpmath

        mpmath.mp.dps = working_digits(marking.digits)[1]
        del sys.modules[job["module"]]
        function, _ = load_check(setting.target)
    evidence = Evidence(seed=setting.seed, values=setting.reported, digits=marking.digits)
    seed_globals(setting.seed)
    debugger = pdb.Pdb()
    code = unwrapped(function).__code__
    first_line = min(line for _, _, line in code.co_lines() if line and line > code.co_firstlineno)
    debugger.rcLines += [f"tbreak {code.co_filename}:{first_line}", "continue"]
    try:
        debugger.runcall(call, function, evidence)
    except GaveUp:
        pass
    except Exception as error:
        print(f"{type(error).__name__}: {error}")
        pdb.post_mortem(_without_framework_tail(error.__traceback__))


def _without_framework_tail(traceback: TracebackType | None) -> TracebackType | None:
    """So that the debugger opens on the line that compared, not inside the comparison."""
    if traceback:
        traceback.tb_next = _without_framework_tail(traceback.tb_next)
        if not traceback.tb_next and traceback.tb_frame.f_code.co_filename.startswith(FRAMEWORK + os.sep):
            return None
    return traceback

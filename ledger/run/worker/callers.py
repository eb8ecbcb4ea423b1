"""Who is asking: telling the check's own doings from those of Python and its libraries, by the call stack."""

import re
from types import FrameType

from ledger.check.source import stack_from
from ledger.run.installation import is_transparent, package_of

_PATH_MODULES = re.compile(r"(genericpath|posixpath|ntpath|os|pathlib|glob)\b")  # which ask for their caller


def library_is_loading(caller: FrameType) -> bool:
    """Whether this is only a well-known library looking around as it is imported."""
    for frame in stack_from(caller):
        if not is_transparent(frame.f_code.co_filename):
            return False
        if frame.f_code.co_name == "<module>" and frame.f_globals.get("__name__") != "__main__":
            return True
    return False


def standard_frames(caller: FrameType) -> list[FrameType]:
    """The innermost few frames, as far as they are Python's own."""
    frames: list[FrameType] = []
    for frame in stack_from(caller):
        if len(frames) == 4 or package_of(frame.f_code.co_filename) != "":
            break
        frames.append(frame)
    return frames


def is_metadata_search(frames: list[FrameType]) -> bool:
    return any(frame.f_globals.get("__name__") == "importlib.metadata" for frame in frames[:2])


def is_housekeeping(caller: FrameType) -> bool:
    """Whether Python or pytest is only making or clearing away a folder."""
    for frame in stack_from(caller):
        if not is_transparent(frame.f_code.co_filename):
            break
        module = frame.f_globals.get("__name__")
        if module in ("tempfile", "_pytest.tmpdir") or frame.f_code.co_name in ("rmtree", "makedirs"):
            return True
    return False


def pytest_is_searching(caller: FrameType) -> bool:
    """On its way to the test that it was given, pytest looks at all that lies beside it, to no effect."""
    packages = [package_of(frame.f_code.co_filename) for frame in stack_from(caller)]
    return next(filter(None, packages), None) == "_pytest" and None not in packages[:-1]  # the last is `-c`


def library_asks(caller: FrameType) -> bool:
    asking = (
        frame for frame in stack_from(caller) if not _PATH_MODULES.match(frame.f_globals.get("__name__", ""))
    )
    return is_transparent(next(asking, caller).f_code.co_filename)

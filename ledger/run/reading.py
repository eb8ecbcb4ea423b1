"""Reading a ledger through the cache, which spares it the files that have not changed."""

from pathlib import Path

from ledger.read import Ledger, read_ledger
from ledger.run.cache import in_ci, software
from ledger.run.store import Memo, Store


def memo_of(root: Path, *, fresh: bool = False) -> Memo:
    return Memo(Store(root), repr(software()), fresh=fresh or in_ci())


def read_cached(
    root: Path, *, fresh: bool = False, copy: Path | None = None, for_verdicts: bool = True
) -> Ledger:
    """The ledger at `root`, or in a `copy` of it at another revision. This starts no cache."""
    memo = memo_of(root, fresh=fresh)
    ledger = read_ledger(copy or root, memo, work_tree=root if copy else None, for_verdicts=for_verdicts)
    memo.save(drop_unused=False)
    return ledger

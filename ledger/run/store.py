"""The cache's file: sealed rows of data in SQLite. Trouble with it only means that checks run again."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import blake2b
from pathlib import Path

from ledger.run.fingerprints import digest

FOLDER = ".ledger"
_BUSY_SECONDS = 5
_SEAL_BYTES = 16


def _seal(key: bytes, data: bytes) -> bytes:
    return blake2b(key + data, digest_size=_SEAL_BYTES).digest()


class Store:
    """Rows by shelf and key. A row that was damaged, or moved to another key, is not returned."""

    def __init__(self, root: Path) -> None:
        self._file = root / FOLDER / "cache.sqlite"

    def create(self) -> None:
        with suppress(OSError):
            self._file.parent.mkdir(exist_ok=True)
            if not (ignore := self._file.with_name(".gitignore")).exists():
                ignore.write_text("*\n")

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Cursor]:
        connection = None
        try:
            connection = sqlite3.connect(self._file, timeout=_BUSY_SECONDS)
            connection.text_factory = bytes
            with connection, closing(connection.cursor()) as cursor:
                cursor.execute("PRAGMA synchronous = OFF")  # the seals catch what a power cut tears
                cursor.execute("CREATE TABLE IF NOT EXISTS rows (shelf, key, data, PRIMARY KEY (shelf, key))")
                yield cursor
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")):
                with suppress(OSError):
                    self._file.unlink()
            raise
        finally:
            if connection:
                connection.close()

    def load(self, shelf: str) -> dict[str, bytes]:
        with suppress(sqlite3.Error, UnicodeError), self._transaction() as cursor:
            return {
                key.decode(): data[_SEAL_BYTES:]
                for key, data in cursor.execute("SELECT key, data FROM rows WHERE shelf = ?", (shelf,))
                if isinstance(key, bytes)
                and isinstance(data, bytes)
                and data[:_SEAL_BYTES] == _seal(key, data[_SEAL_BYTES:])
            }
        return {}

    def save(self, shelf: str, rows: dict[str, bytes], dropped: Iterable[str] = ()) -> None:
        deletions = [(shelf, key) for key in dropped]
        if rows or deletions:
            sealed = [(shelf, key, _seal(key.encode(), data) + data) for key, data in rows.items()]
            with suppress(sqlite3.Error, UnicodeError), self._transaction() as cursor:
                cursor.executemany("DELETE FROM rows WHERE shelf = ? AND key = ?", deletions)
                cursor.executemany("INSERT OR REPLACE INTO rows VALUES (?, ?, ?)", sealed)


class Memo:
    """Text that is slow to make, such as a graph's layout, kept from one run to the next."""

    def __init__(self, store: Store, version: str, *, fresh: bool) -> None:
        self._store, self._version, self._fresh = store, version, fresh
        self._known = store.load("memo")
        self._used: dict[str, bytes] = {}

    def __call__(self, key: str, compute: Callable[[], str]) -> str:
        name = digest(self._version + key)
        if name not in self._used:
            self._used[name] = (
                self._known[name] if name in self._known and not self._fresh else compute().encode()
            )
        return self._used[name].decode()

    def __contains__(self, key: str) -> bool:
        return not self._fresh and digest(self._version + key) in self._known

    def save(self, *, drop_unused: bool = True) -> None:
        new = {name: text for name, text in self._used.items() if self._known.get(name) != text}
        self._store.save("memo", new, self._known.keys() - self._used.keys() if drop_unused else ())

"""Many formulas travel in bundles, since sending a simple one costs half as much as deciding it."""

from collections.abc import Iterator

from ledger.run.jobs import Finished, Job

_FEWEST_BUNDLES, _LARGEST_BUNDLE = 200, 25  # so that the lanes end together
_SLOW_SECONDS = 0.1


class Bundles:
    """A bundle has the limits of one formula. If it breaks one, or crashes, its formulas are `left_over`."""

    def __init__(self, jobs: list[Job]) -> None:
        quick = [job for job in jobs if job.form == "formula" and job.expected_seconds < _SLOW_SECONDS]
        size = min(len(quick) // _FEWEST_BUNDLES, _LARGEST_BUNDLE)
        self._members: dict[Job, list[Job]] = {}
        for start in range(0, len(quick), size) if size > 1 else ():
            members = quick[start : start + size]
            timeout, sources = min(job.timeout for job in members), [job.options for job in members]
            self._members[Job("formula", "", timeout, {"bundle": sources})] = members
        bundled = {job for members in self._members.values() for job in members}
        self.jobs = [*(job for job in jobs if job not in bundled), *self._members]
        self.left_over: list[Job] = []

    def opened(self, batch: list[tuple[Job, Finished]]) -> Iterator[tuple[Job, Finished]]:
        for job, finished in batch:
            if job not in self._members:
                yield job, finished
            elif "results" in finished.reply:
                for member, result in zip(self._members[job], finished.reply["results"], strict=True):
                    yield member, Finished({"result": result}, seconds=result["seconds"])
            else:
                self.left_over += self._members[job]

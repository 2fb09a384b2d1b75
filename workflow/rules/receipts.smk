# Whether a result is current follows from its inputs, its settings and the code, by content. Each folder of results
# has a file `.receipts`, which says what each of its files was made from, and travels with them.

import json
import re

from fewgenes.files import read_json, sha256, write_json


class Receipts:
    def __init__(self):
        # Kept for the whole run, so that an input that is edited meanwhile is seen as changed by the next.
        self.digests = {}

    def digest(self, path):
        is_result = Path(path).is_file() and self.covers([path])
        key = path, Path(path).stat().st_mtime_ns if is_result else None  # A job may write a result again.
        if key not in self.digests and Path(path).is_file():
            self.digests[key] = sha256(path)
        return self.digests.get(key)

    def covers(self, outputs):
        """The folder of these results. Downloads have checksums of their own."""
        match = re.match(r"(.*/)?results/[^/]+(?=/)", outputs[0]) if outputs else None
        return match and Path(match[0])

    def _expected(self, job):
        inputs = [self.digest(path) for path in job.input]
        recipe, folder = short_hash((inputs, json.dumps(list(job.params), sort_keys=True))), self.covers(job.output)
        return {str(Path(path).relative_to(folder)): [recipe, self.digest(path)] for path in job.output}

    def _stored(self, job):
        try:
            return read_json(self.covers(job.output) / ".receipts")
        except (FileNotFoundError, ValueError):
            return {}

    def _store(self, job, entries):
        write_json(dict(sorted(entries.items())), self.covers(job.output) / ".receipts")

    def is_current(self, job):
        return self._expected(job).items() <= self._stored(job).items()

    def record(self, job):
        self._store(job, self._stored(job) | self._expected(job))

    def clear_up_after(self, job, all_jobs):
        """The report comes last. Files that earlier settings asked for then go, unless someone has edited them."""
        folder, entries = self.covers(job.output), self._stored(job)
        if str(folder / "report.html") not in job.output:
            return
        wanted = {Path(path) for other in all_jobs for path in other.output}
        for name in [name for name in entries if folder / name not in wanted]:
            if entries.pop(name)[1] == self.digest(str(path := folder / name)):
                path.unlink()
                while not any((path := path.parent).iterdir()):
                    path.rmdir()
        self._store(job, entries)


def require_inputs():
    keys = [key for name in DATASETS for key in cohorts_of(name)]
    paths = dict.fromkeys(located(path) for key in keys for source in sources(key).values() for path in source.files)
    paths |= dict.fromkeys(path for name in DATASETS for path in gene_list_paths({"dataset": name}))
    if missing := [path for path in paths if not RECEIPTS.digest(path) and not is_made_by_a_rule(path)]:
        raise WorkflowError(
            f"The config names files that are missing: {', '.join(missing)}. Paths start at the working folder."
        )


RECEIPTS = Receipts()
judge_by(RECEIPTS, before_planning=require_inputs)

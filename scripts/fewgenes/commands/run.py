"""`fewgenes run`: find the Snakefile and hand over to Snakemake."""

import os
import sys
import tempfile
from pathlib import Path

from fewgenes.bundled import workflow_root


def _keep_caches_writable() -> None:
    """Snakemake stops if it cannot write its cache, which is in a home folder that may be read-only."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser()
    try:
        cache.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache).close()
    except OSError:
        os.environ["XDG_CACHE_HOME"] = os.environ["MPLCONFIGDIR"] = str(Path(".snakemake/cache").resolve())


def main(argv: list[str]) -> None:
    root = workflow_root()
    # `--profile slurm` names the profile that comes with the workflow, wherever that is installed.
    argv = [
        str(root / "profiles/slurm") if (before, word) == ("--profile", "slurm") else word
        for before, word in zip(["", *argv], argv, strict=False)
    ]
    _keep_caches_writable()
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", "--snakefile", str(root / "Snakefile"), *argv])

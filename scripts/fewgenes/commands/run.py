"""`fewgenes run`: find the Snakefile and hand over to Snakemake."""

import os
import sys
from pathlib import Path


def workflow_root() -> Path:
    """The folder that holds the Snakefile: inside an installed package, or else the checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "bundle" if (package / "bundle").is_dir() else package.parents[1]


def main(argv: list[str]) -> None:
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(workflow_root() / "Snakefile"), *argv]
    os.execv(sys.executable, command)

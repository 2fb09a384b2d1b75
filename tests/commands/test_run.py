import os

import pytest

from fewgenes.commands import run as command
from support import ROOT, as_cohort, classes_apart, run, write_cohort, write_config


def test_the_help_is_one_screen(tmp_path):
    lines = run("fewgenes", "run", "--help", cwd=tmp_path).stdout.splitlines()
    assert 10 < len(lines) <= 24 and max(map(len, lines)) <= 80


def test_a_closed_pipe_is_quiet_and_the_run_goes_on(tmp_path):
    write_config(tmp_path, {"datasets": {"d": write_cohort(tmp_path, as_cohort(*classes_apart(20, 90, 2)))}})
    model, matrix = ROOT / "tests/data/model-v1-linear.json", ROOT / "resources/example/expression.tsv.gz"
    script = 'fewgenes run results/d/cohort.npz 2>&1 | head -1; fewgenes predict "$0" "$1" | true'
    done = run("bash", "-eo", "pipefail", "-c", script, model, matrix, cwd=tmp_path)
    assert "pipe" not in done.stderr.lower() and (tmp_path / "results/d/cohort.npz").exists()


@pytest.mark.parametrize("has_own", [True, False])
def test_a_users_own_slurm_profile_wins(has_own, tmp_path, monkeypatch):
    (tmp_path / "slurm").mkdir()
    (tmp_path / "slurm" / ("config.yaml" if has_own else "notes.txt")).write_text("jobs: 1")
    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "execv", lambda _, argv: calls.append(argv))
    command.main(["--full-output", "--profile", "slurm"])
    assert calls[0][-1] == ("slurm" if has_own else str(ROOT / "profiles/slurm"))

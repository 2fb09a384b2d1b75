# Snakemake does not notice an edit to a module that a script imports. So each job imports a copy of the
# library from a folder named by its contents, and that name is one of the job's params.

import hashlib
import io
import shlex
import sys
import tarfile
import tempfile
from functools import cache
from pathlib import Path

from snakemake.sourcecache import LocalGitFile, LocalSourceFile

STAGE = Path(".snakemake/fewgenes")

# What each kind of job may import. An edit reruns only the jobs whose layer holds it.
LAYERS = {"download": ["__init__.py", "errors.py", "files.py", "log.py", "inputs/__init__.py", "inputs/download.py"]}
LAYERS["inputs"] = [*LAYERS["download"], "cohort.py", "inputs/**/*.py"]
LAYERS["analysis"] = [
    *LAYERS["inputs"],
    "seeds.py",
    *(f"{name}/*.py" for name in ("kernels", "methods", "model", "evaluation")),
]
LAYERS["papers"] = [*LAYERS["analysis"], "papers/*.py"]
LAYERS["report"] = [*LAYERS["papers"], "provenance.py", "report/**/*.py", "report/templates/*"]


def staged(folder, fill):
    """`folder`, filled by `fill` if it is new. It appears whole, even if several jobs stage it at once."""
    if not folder.exists():
        STAGE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=STAGE) as scratch:
            fill(Path(scratch, "new"))
            try:
                Path(scratch, "new").rename(folder)
            except OSError:
                if not folder.exists():
                    raise
    return folder


def project_root(rules_folder):
    """The project's files on disk. A module from a git URL is unpacked, since its folders cannot be listed."""
    if isinstance(rules_folder, LocalSourceFile):
        return Path(rules_folder.path).resolve().parents[1]
    import git

    local = isinstance(rules_folder, LocalGitFile)
    if not local:
        rules_folder.cache_path = workflow.sourcecache.cache_path
    repo = git.Repo(rules_folder.repo_path) if local else rules_folder.hosted_repo.repo
    commit = repo.commit(rules_folder.ref).hexsha

    def unpack(folder):
        archive = io.BytesIO()
        repo.archive(archive, commit)
        archive.seek(0)
        tarfile.open(fileobj=archive).extractall(folder, filter="data")

    return staged(STAGE / commit, unpack).resolve()


@cache
def library(layer):
    source = ROOT / "scripts/fewgenes"
    paths = sorted({path for pattern in LAYERS[layer] for path in source.glob(pattern)})
    contents = {path.relative_to(source.parent).as_posix(): path.read_bytes() for path in paths}

    def copy(folder):
        for name, content in contents.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)

    return str(staged(STAGE / hashlib.sha256(repr(contents).encode()).hexdigest()[:16], copy))


def shell_safe_python():
    """Snakemake runs scripts with an unquoted sys.executable, so one with a space in its path needs a link."""
    if shlex.quote(sys.executable) == sys.executable:
        return sys.executable
    name = hashlib.sha256(sys.prefix.encode()).hexdigest()[:16]
    link = staged(STAGE / f"python-{name}", lambda new: new.symlink_to(sys.prefix))
    return str(link / Path(sys.executable).relative_to(sys.prefix))


sys.executable = shell_safe_python()
ROOT = project_root(workflow.current_basedir)
sys.path.insert(0, str(ROOT / "scripts"))

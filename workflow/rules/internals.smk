# Everything that leans on Snakemake's internals, each with its reason. tests/workflow and tests/deployment cover all.

import hashlib
import io
import shlex
import sys
import tarfile
import tempfile
from pathlib import Path

from snakemake.dag import DAG
from snakemake.jobs import Job
from snakemake.script import PythonScript
from snakemake.sourcecache import LocalGitFile, LocalSourceFile


def staged(name, fill):
    """A path in .snakemake/, made by `fill` if it is new. It appears whole, even if several jobs stage it at once."""
    path = Path(".snakemake/fewgenes", name)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            fill(Path(scratch, "new"))
            try:
                Path(scratch, "new").rename(path)
            except OSError:
                if not path.exists():
                    raise
    return path


def short_hash(content):
    return hashlib.sha256(repr(content).encode()).hexdigest()[:16]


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

    return staged(commit, unpack).resolve()


def shell_safe_python():
    """Snakemake runs scripts with an unquoted sys.executable, so one with a space in its path needs a link."""
    if shlex.quote(sys.executable) == sys.executable:
        return sys.executable
    link = staged(f"python-{short_hash(sys.prefix)}", lambda new: new.symlink_to(sys.prefix))
    return str(link / Path(sys.executable).relative_to(sys.prefix))


def is_made_by_a_rule(path):
    """As a module, an input may be the output of a rule of the outer workflow."""
    return any(rule.is_producer(path) for rule in workflow.rules)


def judge_by(receipts, before_planning):
    """Let `receipts` decide which of our jobs are current. Snakemake has no public way to add a reason to rerun.

    It goes by modification times and by records in .snakemake/, which a copy of a project loses. It also drops a job
    whose input is missing if its output exists, so `before_planning` has the chance to name that input.
    """
    if not workflow.is_main_process:
        return
    init, postprocess = DAG.init, Job.postprocess
    output_mintime, outdated = Job.output_mintime, Job.outputs_older_than_script_or_notebook

    def is_ours(job):
        return Path(job.rule.snakefile).parent == ROOT / "workflow/rules" and receipts.covers(job.output)

    async def checked_init(dag, *args, **options):
        before_planning()
        await init(dag, *args, **options)

    async def timeless(job):
        return None if is_ours(job) else await output_mintime.fget(job)

    async def stale_outputs(job):
        if not is_ours(job):
            async for path in outdated(job):
                yield path
        elif not receipts.is_current(job):
            yield job.output[0]

    async def recorded(job, error=False, **options):
        await postprocess(job, error=error, **options)
        if is_ours(job) and not error and not workflow.dryrun:
            receipts.record(job)
            if not workflow.dag_settings.allowed_rules:  # Otherwise the plan lacks jobs whose results are wanted.
                receipts.clear_up_after(job, job.dag.jobs)

    DAG.init, Job.postprocess = checked_init, recorded
    Job.output_mintime, Job.outputs_older_than_script_or_notebook = property(timeless), stale_outputs


def run_plain_scripts_by(runner):
    """Give `runner` those of our scripts that would get this Python as it is. No executor can start scripts alone."""
    if not workflow.is_main_process:
        return
    usual = PythonScript.execute_script

    def execute(script, path, **options):
        is_ours = script.is_local and Path(script.local_path).resolve().parent == ROOT / "scripts"
        extras = script.conda_env, script.container_img, script.env_modules, script.shadow_dir, script.bench_record
        return runner(path) if is_ours and not any(extras) else usual(script, path, **options)

    PythonScript.execute_script = execute


sys.executable = shell_safe_python()
ROOT = project_root(workflow.current_basedir)
sys.path.insert(0, str(ROOT / "scripts"))

import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from support import ROOT, run


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """The working tree as a git repository, with its last commit tagged `test`."""
    folder = tmp_path_factory.mktemp("git") / "fewgenes"
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).stdout.splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    who = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    for command in (["init"], ["add", "-A"], [*who, "commit", "-m", "test"], ["tag", "test"]):
        run("git", *command, cwd=folder)
    return folder


@pytest.fixture(scope="session")
def reference(tmp_path_factory):
    """The example's results, from this environment."""
    folder = tmp_path_factory.mktemp("reference")
    run("fewgenes", "run", "--cores", 2, cwd=folder)
    return folder / "results/example"


@pytest.fixture
def install(tmp_path):
    """Make a new environment that holds these requirements alone, and return its bin folder."""

    def make(*requirements, name="env"):
        run(sys.executable, "-m", "venv", tmp_path / name, cwd=tmp_path)
        run(tmp_path / name / "bin/pip", "install", "-q", *requirements, cwd=tmp_path)
        return tmp_path / name / "bin"

    return make


@pytest.fixture
def work(tmp_path):
    (tmp_path / "an empty folder").mkdir()
    return tmp_path / "an empty folder"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.fixture
def slurm():
    """A real one-node SLURM on loopback. Yields its configuration file."""
    home, host = Path(tempfile.mkdtemp(prefix="slurm")), socket.gethostname().split(".")[0]
    home.chmod(0o755)  # munged refuses a socket that others cannot reach.
    settings = {
        "ClusterName": "test",
        "SlurmctldHost": f"{host}(127.0.0.1)",
        "SlurmctldPort": free_port(),
        "SlurmdPort": free_port(),
        "CommunicationParameters": "NoCtldInAddrAny,NoInAddrAny",
        "SlurmUser": pwd.getpwuid(os.getuid()).pw_name,
        "AuthInfo": f"socket={home}/munge",
        "StateSaveLocation": home,
        "SlurmdSpoolDir": home,
        **{
            f"{daemon}{kind}File": home / f"{daemon}.{kind}"
            for daemon in ("Slurmctld", "Slurmd")
            for kind in ("Pid", "Log")
        },
        "ProctrackType": "proctrack/linuxproc",
        "MailProg": "/bin/true",
        "SelectType": "select/cons_tres",
        "SelectTypeParameters": "CR_CPU",
        "SchedulerParameters": "batch_sched_delay=0",
        "SlurmdParameters": "config_overrides",
        "MinJobAge": 3600,
        "NodeName": f"{host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000",
        "PartitionName": "all Nodes=ALL Default=YES State=UP",
    }
    config = home / "slurm.conf"
    config.write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
    run("mungekey", "--create", "--keyfile", home / "key", cwd=home)
    munge = [f"--{name}-file={home}/{name}" for name in ("key", "pid", "log", "seed")]
    commands = (
        ["munged", "--foreground", f"--socket={home}/munge", *munge],
        ["slurmctld", "-D"],
        # Job steps lose SLURM_CONF, so the node sees this configuration at the usual place.
        ["unshare", "--mount", "sh", "-c", 'mount --bind "$0" /etc/slurm && exec slurmd -D', home],
    )
    daemons, environment = [], {**os.environ, "SLURM_CONF": str(config)}
    try:
        for command in commands:
            daemons.append(subprocess.Popen(command, env=environment))
            time.sleep(2)
        yield config
    finally:
        for daemon in reversed(daemons):
            daemon.send_signal(signal.SIGTERM)
            daemon.wait()
        shutil.rmtree(home)

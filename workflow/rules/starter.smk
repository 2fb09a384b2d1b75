# Local jobs start as forks of scripts/job_starter.py, which spares each the import of the libraries.

import atexit
import os
import socket
import subprocess
from threading import Lock

ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}


class Starter:
    def __init__(self):
        self.process, self.lock, self.library = None, Lock(), whole_library()

    def _launch(self):
        self.channel, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            command = [sys.executable, ROOT / "scripts/job_starter.py", self.library]
            self.process = subprocess.Popen(command, stdin=theirs, env=os.environ | ONE_THREAD)
        atexit.register(self.process.wait)
        atexit.register(self.channel.close)

    def run(self, script):
        ours, theirs = os.pipe()
        with open(ours, "rb") as answer:
            with self.lock, open(theirs, "wb"):
                if not self.process or self.process.poll() is not None:
                    self._launch()
                socket.send_fds(self.channel, [os.fsencode(script)], [theirs])
            if not answer.read():
                raise subprocess.CalledProcessError(1, script)


if sys.platform == "linux":  # macOS does not support forking a process that has used its system libraries.
    run_plain_scripts_by(Starter().run)

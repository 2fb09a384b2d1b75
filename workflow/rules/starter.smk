# Local jobs start as forks of scripts/job_starter.py, once that has loaded the libraries. Until then, and if it has
# gone, they start as usual.

import atexit
import os
import select
import socket
import subprocess
from threading import Lock

ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}


class Starter:
    def __init__(self):
        self.process, self.is_ready, self.lock = None, False, Lock()

    def _launch(self):
        self.channel, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            command = [sys.executable, ROOT / "scripts/job_starter.py"]
            self.process = subprocess.Popen(command, stdin=theirs, env=os.environ | ONE_THREAD)
        atexit.register(self._stop)

    def _stop(self):
        self.channel.close()
        if not self.is_ready:
            self.process.kill()
        self.process.wait()

    def _can_start(self):
        with self.lock:
            if not self.process:
                self._launch()
            if not self.is_ready and select.select([self.channel], [], [], 0)[0]:
                self.is_ready = bool(self.channel.recv(16))
            return self.is_ready and self.process.poll() is None

    def run(self, script):
        """False if the script has still to be run."""
        if not self._can_start():
            return False
        ours, theirs = os.pipe()
        with open(ours, "rb") as answer:
            with open(theirs, "wb"):
                socket.send_fds(self.channel, [os.fsencode(script)], [theirs])
            if not answer.read():
                raise subprocess.CalledProcessError(1, script)
        return True


if sys.platform == "linux":  # macOS does not support forking a process that has used its system libraries.
    run_plain_scripts_by(Starter().run)

"""Import the large libraries once, and run each job's script in a fork. On small cohorts, imports are half of a run.

Standard input is a socket. Each message is a script's path with a pipe, into which the fork writes if it succeeds.
"""

import gc
import os
import runpy
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module

LIBRARIES = """pandas pydantic jinja2 yaml snakemake.logging snakemake.iocontainers scipy.special sklearn.decomposition
sklearn.linear_model matplotlib.figure matplotlib.backends.backend_agg matplotlib.backends.backend_svg"""


def run(script: bytes, pipe: int) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        runpy.run_path(os.fsdecode(script), run_name="__main__")
        os.write(pipe, b"done")
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(0)


signal.signal(signal.SIGINT, signal.SIG_IGN)
gc.disable()
for name in LIBRARIES.split():
    import_module(name)
import_module("numba").njit(lambda: 0)()  # Most of numba loads on first use.
gc.freeze()
gc.enable()

channel = socket.socket(fileno=0)
forks: list[int] = []
with suppress(ConnectionError):
    channel.send(b"ready")
    while (message := socket.recv_fds(channel, 4096, 1))[0]:
        if not (fork := os.fork()):
            run(message[0], *message[1])
        os.close(*message[1])
        forks = [it for it in (*forks, fork) if not os.waitpid(it, os.WNOHANG)[0]]
for fork in forks:
    os.waitpid(fork, 0)
os._exit(0)

"""Import once, and run each job's script in a fork. On a small cohort, imports would otherwise be half of a run.

The argument is a copy of the library. Standard input is a socket. Each message is a script's path with a pipe,
into which the fork writes if it succeeds.
"""

import gc
import os
import runpy
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from select import select

MODULES = """
    snakemake.script pandas fewgenes.methods.procedure fewgenes.evaluation.permutation
    numba fewgenes.learning.panel_search fewgenes.evaluation.final fewgenes.evaluation.summary
    fewgenes.evaluation.external sklearn fewgenes.learning.decomposition fewgenes.learning.ridge
    fewgenes.learning.genetic_svm fewgenes.learning.rankers fewgenes.report.style fewgenes.report.dataset_page
    matplotlib.backends.backend_agg matplotlib.backends.backend_svg
"""
"""They are imported between jobs, and a job imports by itself whatever is not yet there. The readers are not among
them, since polars does not survive a fork."""


def warm_up() -> Iterator[object]:
    with suppress(Exception):  # A job that needs the module will meet the same error, and report it.
        for name in MODULES.split():
            yield import_module(name)
            if name == "numba":
                yield sys.modules[name].njit(lambda: 0)()  # Much of numba loads on first use.


def run(script: bytes, pipe: int) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    gc.enable()
    try:
        runpy.run_path(os.fsdecode(script), run_name="__main__")
        os.write(pipe, b"done")
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(0)


signal.signal(signal.SIGINT, signal.SIG_IGN)
gc.disable()
sys.path.insert(0, sys.argv[1])
channel, steps, forks = socket.socket(fileno=0), warm_up(), []
while True:
    for _ in steps:
        if select([channel], [], [], 0)[0]:
            break
    script, pipes, *_ = socket.recv_fds(channel, 4096, 1)
    if not script:
        break
    gc.freeze()
    if not (fork := os.fork()):
        run(script, *pipes)
    os.close(*pipes)
    forks = [it for it in (*forks, fork) if not os.waitpid(it, os.WNOHANG)[0]]
for fork in forks:
    os.waitpid(fork, 0)
os._exit(0)

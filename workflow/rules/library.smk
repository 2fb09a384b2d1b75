# Snakemake does not notice an edit to a module that a script imports. So each job imports a copy of the
# library from a folder named by its contents, and that name is one of the job's params.

import hashlib
import re
from functools import cache

PACKAGE = ROOT / "scripts/fewgenes"


@cache
def layer(name):
    """The files of one folder of the library, or of one module at its top, with their contents."""
    paths = [PACKAGE / f"{name}.py", *(PACKAGE / name).rglob("*")]
    return {path: path.read_bytes() for path in paths if path.is_file() and "__pycache__" not in path.parts}


@cache
def library(script):
    """The script, and the layers that it imports, directly or not, with their resources. No other edit reruns it."""
    script = ROOT / f"scripts/{script}.py"
    files, unread = dict(layer("__init__")), {script: script.read_bytes()}
    while unread:
        files |= unread
        names = re.findall(rb"^ *from fewgenes\.(\w+)", b"\n".join(unread.values()), re.MULTILINE)
        unread = {path: text for name in names for path, text in layer(name.decode()).items() if path not in files}
    return staged_copy(files)


def whole_library():
    return staged_copy({path: text for name in PACKAGE.iterdir() for path, text in layer(name.stem).items()})


def staged_copy(files):
    contents = sorted((path.relative_to(PACKAGE.parent).as_posix(), text) for path, text in files.items())
    for name in sorted(set(re.findall(r'resource\("(.+?)"\)', b"".join(files.values()).decode()))):
        contents.append((f"fewgenes/bundle/resources/{name}", (ROOT / "resources" / name).read_bytes()))

    def copy(folder):
        for name, text in contents:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text)

    return str(staged(short_hash([(name, hashlib.sha256(text).digest()) for name, text in contents]), copy))

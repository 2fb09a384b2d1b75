import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


def reference_folder(name):
    """A folder of real files that the project may not ship."""
    root = os.environ.get("FEWGENES_DATA")
    if not root or not Path(root, name).is_dir():
        pytest.skip(f"FEWGENES_DATA does not name a folder that holds {name}/")
    return Path(root, name).resolve()


@pytest.fixture(scope="session")
def mirror():
    return reference_folder("mirror")


@pytest.fixture(scope="session")
def formats():
    return reference_folder("formats")


@pytest.fixture(scope="session")
def ids():
    return reference_folder("ids")

import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests run side by side, on tables too small for threads
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

PUBLIC_DATA = os.environ.get("SKEWLAB_DATA") and Path(os.environ["SKEWLAB_DATA"]).resolve()


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's cache."""
    monkeypatch.setenv("SKEWLAB_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def public_data(monkeypatch):
    """The folder of public data sets; a test that asks for it is skipped without one."""
    if not PUBLIC_DATA or not PUBLIC_DATA.is_dir():
        pytest.skip("set SKEWLAB_DATA to the folder of public data sets")
    monkeypatch.setenv("SKEWLAB_DATA", str(PUBLIC_DATA))
    return PUBLIC_DATA

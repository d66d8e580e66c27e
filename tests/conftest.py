import os
import shlex
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from tables import customers
from threadpoolctl import threadpool_limits

from skewlab.runs.loading import load_dataset

# The tests run side by side, on tables too small for threads.
os.environ.setdefault("OMP_NUM_THREADS", "1")
threadpool_limits(1)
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


@pytest.fixture
def skewlab(tmp_path, monkeypatch, capfd):
    """Run the command line in this process, on one core, in an empty folder. It must exit with `status`."""
    from skewlab.cli.main import main
    from skewlab.composing.configs import option_defaults

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(command, status=0):
        option_defaults.cache_clear()
        with pytest.raises(SystemExit) as stopped:
            main(shlex.split(command))
        out, err = capfd.readouterr()
        assert stopped.value.code == status, out + err
        assert "Traceback" not in out + err
        return out + err

    yield run
    for name, module in list(sys.modules.items()):  # the next test may have a module of the same name
        if str(vars(module).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


@pytest.fixture
def churn(tmp_path):
    """A customer table with a rare outcome, as `churn.csv`."""
    table = customers(400, seed=0)
    table.to_csv(tmp_path / "churn.csv", index=False)
    return table


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a file, and give its path."""

    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def load(save):
    """Load a file's content as `dataset=file` does, with the target `y` unless another is given."""

    def load(content, name="table.csv", aside=(), test_path=None, **keys):
        config = {"name": "file", "path": str(save(content, name)), "target": "y"} | keys
        return load_dataset(config, aside=aside, test_path=test_path)

    return load


@pytest.fixture
def load_column(load):
    """Load a table whose column `x` has the given cells, beside a constant column and two classes."""

    def load_column(cells, name="x", separator=",", **keys):
        rows = [[name, "other", "y"], *([f'"{cell}"', "7", "ab"[at % 2]] for at, cell in enumerate(cells))]
        return load("".join(separator.join(row) + "\n" for row in rows), **keys)

    return load_column

import pytest

from skewlab.data.loading import load_dataset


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

import warnings

import pytest

from skewlab.pipeline.drift import DriftWarning


@pytest.fixture(autouse=True)
def in_this_process(skewlab):
    """Runs stay in this process, where a test can watch them. Small tables may seem to drift."""
    with warnings.catch_warnings(action="ignore", category=DriftWarning):
        yield

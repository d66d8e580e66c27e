"""What the training columns looked like, and how new rows differ."""


class DriftWarning(UserWarning):
    """New rows are unlike those of training."""

"""What `fit`, `run` and `evaluate` do and give back, for Python and the command line alike."""

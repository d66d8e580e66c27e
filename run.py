"""Run an experiment from a checkout: the same as `skewlab run`."""

import sys

from skewlab.cli.main import main

if __name__ == "__main__":
    main(["run", *sys.argv[1:]])

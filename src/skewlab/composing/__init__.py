"""From the words of a command to the config of each run. Only this package imports Hydra."""

"""The jobs of `make bench`."""

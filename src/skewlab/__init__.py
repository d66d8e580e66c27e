"""Classify tables in which one class is rare."""

__version__ = "0.1.0"

"""Scores and significance tests, computed from predictions."""

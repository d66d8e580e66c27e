"""The blend: bagged members that differ, and their weights."""

"""A fitted pipeline as a folder that holds no code, in every released format."""

"""The command line. Hydra and rich are imported here and nowhere below."""

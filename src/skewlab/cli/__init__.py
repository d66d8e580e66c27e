"""The command line, which parses, calls and prints. Only this package imports rich."""

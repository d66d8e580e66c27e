"""From configs to fold tasks, the result store and a record."""

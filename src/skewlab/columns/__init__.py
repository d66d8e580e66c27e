"""From cells to typed columns, and an encoder for each type."""

"""From bytes to cells: formats, separators and layout; and safe writing."""

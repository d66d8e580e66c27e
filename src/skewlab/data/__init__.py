"""Reading files, column types and encoding, the catalogue, splits, the audit and shared types."""

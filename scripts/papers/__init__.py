"""Each paper's claims and tables, worked out from the results of its experiment."""

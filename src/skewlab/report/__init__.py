"""Tables, figures and the page, computed from a record."""

"""The editors of a variable, its table, and a relation."""

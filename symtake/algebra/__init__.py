"""Algebra that knows no game: exact numbers, safe sums, text, typesetting and series."""

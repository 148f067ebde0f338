"""Published papers, statement by statement."""

"""Games of skill: both players have the same moves, and nothing is left to chance."""

"""Games of chance: players take turns to collect a random number of chips."""

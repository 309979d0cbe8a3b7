"""What past games add up to, and the history written out. Pure: the journal stores the games and their tallies."""

"""A test bench on the game's own simulation: manoeuvres, comparisons, sweeps, a search, and plots."""

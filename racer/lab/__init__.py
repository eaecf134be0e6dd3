"""The lab: test manoeuvres in the game's simulation, with comparisons, sweeps, tuning and plots."""

"""A player's progress: records, ghosts, medals and championships."""

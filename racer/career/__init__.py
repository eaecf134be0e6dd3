"""What a player has to show for their driving: records, ghosts, medals and championships."""

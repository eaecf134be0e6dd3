"""The pages of the player's wins, records and replays."""

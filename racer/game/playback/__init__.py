"""The screens that play a replay or a rerun."""

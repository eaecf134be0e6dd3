"""The screens that play a replay, or a rerun (a recorded car driven again with the current code)."""

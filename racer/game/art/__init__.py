"""Pictures, all made by code. The sun is in the north-west."""

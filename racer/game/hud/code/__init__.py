"""The code view: a part's source beside the running car, with the lines that ran and their values."""

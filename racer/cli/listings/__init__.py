"""What `racer list` can list, with one file for each kind, so that a listing imports only what it needs.

Each has `rows(catalog)`, which returns the JSON rows, and `COLUMNS`, the keys that the table shows.
"""

from typing import Any

Row = dict[str, Any]

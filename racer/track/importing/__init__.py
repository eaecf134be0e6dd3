"""Makes levels from centre lines in CSV, GeoJSON and GPX."""

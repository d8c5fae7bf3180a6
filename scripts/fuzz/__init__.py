"""Fuzz targets. Each module has `check(data)`, which raises on a fault, and some `SEEDS`."""

"""The faults that real logs have. Each is named, and mended where there is only one way to."""

FEW_ROWS = 20
"""Fewer rows than this may look like a fault by chance."""

"""Decide what a night means for each issue. No I/O and no clock."""

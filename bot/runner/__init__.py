"""Carry out rerun and bisect jobs on a machine that the server cannot reach."""

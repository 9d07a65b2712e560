"""Verdicts on a pull request's failures, and whether it may merge. No I/O."""

"""Queued work; the only importer of DBOS."""

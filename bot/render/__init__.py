"""Markdown for issues and comments, and all escaping."""

"""Slowdowns: from a stream's metrics to rows, issues and notes. bot.steps does the statistics."""

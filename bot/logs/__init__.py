"""Find the cause in a log and reduce it to a signature."""

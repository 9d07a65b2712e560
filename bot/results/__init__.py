"""The run model, and one reader per file format."""

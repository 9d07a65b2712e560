"""Load, validate and match the maintainers' YAML rules."""

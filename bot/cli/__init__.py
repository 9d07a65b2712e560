"""The nightlybot command."""

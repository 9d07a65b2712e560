"""nightlybot: nightly results in, GitHub issues out."""

"""The example nights that `nightlybot demo` plays. Every commit, team and log here is made up."""

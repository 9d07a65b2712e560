"""The only importer of PyGithub; hands out our own small types."""

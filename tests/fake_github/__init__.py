"""The one stateful stand-in for GitHub, spoken to over HTTP on loopback.

To add an endpoint, write a handler in the module of its resource and list it in that module's ROUTES.
"""

from tests.fake_github.hub import FakeGitHub

__all__ = ["FakeGitHub"]

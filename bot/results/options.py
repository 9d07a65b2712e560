"""What the sender says about a run, over and above its files."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class RunOptions:
    """An empty field is one that was not given."""

    repo: str = ""
    nightly: str = ""
    branch: str = ""
    date: str = ""
    commit: str = ""
    id: str = ""
    shard: str = ""
    url: str = ""
    job: str = ""
    config: Mapping[str, str] = field(default_factory=dict)

    def given(self) -> dict[str, str]:
        """The run's fields that are given, apart from config."""
        return {name: value for name, value in vars(self).items() if value and name != "config"}

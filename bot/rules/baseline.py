"""Write a run's failures as `known_failures`."""

import re
from collections import defaultdict

import yaml

from bot.results.model import Run
from bot.results.status import Verdict
from bot.rules.globs import escape
from bot.rules.match import config_field
from bot.rules.ruleset import Rules

# One set of values for each field. It stands for every combination of them.
_Block = tuple[frozenset[str], ...]


def baseline_yaml(run: Run, rules: Rules) -> str:
    """YAML that matches each failing case with the status it has, and no other case of the run."""
    # Every entry names every key, with "" where the case lacks it, or it would also match wider configs.
    keys = sorted({key for result in run.results for key in result.config} | set(run.config))
    failures = {
        (
            result.suite,
            *(result.config.get(key, run.config.get(key, "")) for key in keys),
            result.status.strip().lower(),
            result.name,
        )
        for result in run.results
        if rules.verdict(result.status) is Verdict.FAILED
    }
    branch = run.branch or (rules.default_branch(run.nightly) if run.nightly else "")
    scope = {"repo": run.repo, "nightly": run.nightly, "branch": branch}
    fields = ["suite", *map(config_field, keys), "status", "name"]
    entries = [
        {
            "match": {field: escape(value) for field, value in scope.items() if value}
            | {field: _globs(values) for field, values in zip(fields, block, strict=True)},
            "reason": f"Already failing on {run.date[:10]}"
            if run.date
            else "Already failing in the baseline",
        }
        for block in _blocks(failures, len(fields))
    ]
    text = yaml.dump({"known_failures": entries}, Dumper=_Dumper, sort_keys=False, width=100)
    return f"# Written by `nightlybot rules baseline`. Remove a name to hear of its failure again.\n{text}"


def _blocks(rows: set[tuple[str, ...]], width: int) -> list[_Block]:
    """Join rows that differ in one field only, which adds no combination. Names go first."""
    blocks = [tuple(frozenset([value]) for value in row) for row in rows]
    for column in reversed(range(width)):
        joined: defaultdict[_Block, set[str]] = defaultdict(set)
        for block in blocks:
            joined[block[:column] + block[column + 1 :]] |= block[column]
        blocks = [(*rest[:column], frozenset(values), *rest[column:]) for rest, values in joined.items()]
    return sorted(blocks, key=lambda block: [sorted(values) for values in block])


def _globs(values: frozenset[str]) -> str | list[str]:
    globs = [escape(value) for value in sorted(values)]
    return globs[0] if len(globs) == 1 else globs


class _Dumper(yaml.SafeDumper):
    def represent_data(self, data: object) -> yaml.Node:
        if isinstance(data, str) and not re.fullmatch(r"\w[\w ./-]*", data, re.ASCII):
            return self.represent_scalar("tag:yaml.org,2002:str", data, style='"')
        if isinstance(data, list) and all(isinstance(item, str) for item in data):
            return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=True)
        return super().represent_data(data)

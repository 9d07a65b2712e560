"""version.csv: the branch and commit of each component that a nightly was built from."""

import re
from collections.abc import Sequence

from bot.results.checks import check_fields
from bot.results.model import Run, Version
from bot.results.part import Part
from bot.results.source import Source, Warn
from bot.results.table import read_table
from bot.results.versions import torch_commit

_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+")


def read(source: Source, warn: Warn) -> Part | None:
    rows = read_table(source, _is_header, warn)
    if rows is None:
        return None
    versions: dict[str, Version] = {}
    for row in rows:
        version = Version(row.get("name"), row.get("branch"), row.get("commit"))
        if not version.name or not (version.branch or version.commit):
            warn(f"line {row.line}: passed over: a row needs a name, and a branch or a commit")
            continue
        if _ROUNDED.fullmatch(version.commit):
            warn(f"line {row.line}: passed over: a spreadsheet has turned the commit into {version.commit}")
            continue
        # The collector appends, so the last row is the newest. Its commit is empty if an import failed.
        earlier = versions.get(version.name)
        if earlier and earlier.commit and earlier != version:
            if not version.commit:
                continue
            warn(f"line {row.line}: {version.name} was listed before, at {earlier.commit}; this row stands")
        versions[version.name] = version
    run = Run(commit=torch_commit(versions.values()), versions=list(versions.values()), results=[])
    check_fields(run)
    return Part(run)


def _is_header(columns: Sequence[str]) -> bool:
    # A table of results may have these columns too.
    return {"name", "branch", "commit"} <= set(columns) and not {"accuracy", "status"} & set(columns)

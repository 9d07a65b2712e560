"""Make one run out of what several files hold and what the options say."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from bot.errors import UserError
from bot.results.model import CaseKey, Result, Run, Version, night_of
from bot.results.options import RunOptions
from bot.results.part import Part
from bot.results.source import Warn
from bot.results.status import RANK, verdict_of

Labelled = Sequence[tuple[str, Part]]

# Files that differ in these are different runs, and merging them would misfile results.
_MUST_AGREE = ("repo", "nightly", "branch", "date", "commit", "job")
_MAY_DIFFER = ("id", "shard", "url")
_CONFLICTS_SHOWN = 20


def merge(parts: Labelled, options: RunOptions, warn: Warn) -> Run:
    holders = [part.run for _, part in parts if part.explicit or part.run.results]
    config = _shared([run.config for run in holders]) | dict(options.config)
    context = _shared([run.context for run in holders])
    results = [
        (label, result) for label, part in parts for result in _rebased(part.run, config, context, options)
    ]
    run = Run(
        config=config,
        context=context,
        versions=_versions(parts, warn),
        environment=_environment(parts, warn),
        results=_settle(results, config, warn),
    )
    given = options.given()
    for field in (*_MUST_AGREE, *_MAY_DIFFER):
        setattr(run, field, given.get(field) or _agreed(field, parts, warn))
    errors = {label: part.run.error for label, part in parts if part.run.error}
    if run.results:
        for label, error in errors.items():
            warn(f"{label}: its error is left out, because other files have results: {error[:200]!r}")
    else:
        run.error = "\n".join(errors.values())
    return run


def _shared(mappings: list[dict[str, str]]) -> dict[str, str]:
    first, *others = mappings
    return {key: value for key, value in first.items() if all(other.get(key) == value for other in others)}


def _rebased(run: Run, config: dict[str, str], context: dict[str, str], options: RunOptions) -> list[Result]:
    """The results, carrying what only their own file said and without what `--set` overrides."""
    own_config, own_context = _without(run.config, config), _without(run.context, context)
    if not (own_config or own_context or options.config):
        return run.results
    return [
        replace(
            result,
            config=_without(own_config | result.config, options.config),
            context=own_context | result.context,
        )
        for result in run.results
    ]


def _without(mapping: dict[str, str], keys: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in mapping.items() if key not in keys}


def _agreed(field: str, parts: Labelled, warn: Warn) -> str:
    stated = [(label, part) for label, part in parts if getattr(part.run, field)]
    stated = [(label, part) for label, part in stated if part.explicit] or stated
    distinct: dict[object, tuple[str, str]] = {}
    for label, part in stated:
        value = getattr(part.run, field)
        distinct.setdefault(night_of(value) if field == "date" else value, (label, value))
    if len(distinct) <= 1:
        return next((value for _, value in distinct.values()), "")
    (label, value), (other_label, other), *_ = distinct.values()
    problem = f"{label} has {field} {value!r}, but {other_label} has {other!r}"
    if field in _MUST_AGREE:
        raise UserError(f"{problem}. Give one run's files at a time, or settle it with --{field}")
    warn(f"{problem}; the run gets none unless you give --{field}")
    return ""


def _versions(parts: Labelled, warn: Warn) -> list[Version]:
    versions: dict[str, Version] = {}
    for label, part in parts:
        for version in part.run.versions:
            if (kept := versions.setdefault(version.name, version)) != version:
                warn(f"{label}: {version.name} is at {version.commit!r}, but {kept.commit!r} came first")
    return list(versions.values())


def _environment(parts: Labelled, warn: Warn) -> dict[str, str]:
    environment: dict[str, str] = {}
    for label, part in parts:
        for key, value in part.run.environment.items():
            if (kept := environment.setdefault(key, value)) != value:
                warn(f"{label}: the environment's {key} is {value!r}, but {kept!r} came first")
    return environment


def _settle(results: list[tuple[str, Result]], config: dict[str, str], warn: Warn) -> list[Result]:
    """Of each case's results, those with its worst verdict."""
    cases: dict[CaseKey, list[tuple[str, Result]]] = {}
    for entry in results:
        cases.setdefault(entry[1].key(config), []).append(entry)
    settled: list[Result] = []
    conflicts: list[str] = []
    for key, entries in cases.items():
        if len(entries) == 1:
            settled.append(entries[0][1])
            continue
        entries.sort(key=lambda entry: -_rank(entry[1]))
        (label, worst), (other_label, best) = entries[0], entries[-1]
        settled.extend(_without_repeats([result for _, result in entries if _rank(result) == _rank(worst)]))
        if _rank(best) != _rank(worst):
            conflicts.append(
                f"{_described(key)} is {worst.status!r} in {label} and {best.status!r} in {other_label}; "
                f"{worst.status!r} stands"
            )
    for conflict in conflicts[:_CONFLICTS_SHOWN]:
        warn(conflict)
    if conflicts:
        warn(
            f"cases with conflicting verdicts: {len(conflicts):,}. If they are different configurations, "
            "send each by itself with --set KEY=VALUE"
        )
    return settled


def _without_repeats(results: list[Result]) -> list[Result]:
    """Every measurement stays, and every status word: the server's rules may give one another meaning."""
    kept: dict[object, Result] = {}
    for index, result in enumerate(results):
        kept.setdefault(index if result.metrics else (result.status, result.message, result.log), result)
    return list(kept.values())


def _rank(result: Result) -> int:
    return RANK[verdict_of(result.status)]


def _described(key: CaseKey) -> str:
    config = ", ".join(f"{name}={value}" for name, value in key.config)
    return " ".join(filter(None, (key.suite, key.name, config and f"({config})")))

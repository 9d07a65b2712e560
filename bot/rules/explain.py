"""Say what the rules make of one case."""

from collections.abc import Iterable, Sequence

from bot.rules.match import Facts
from bot.rules.repro import repro_command
from bot.rules.ruleset import Rules


def located(rules: Rules, facts: Facts) -> Facts:
    """Fill in the repository from the nightly, and the nightly if only one fits."""
    fitting = [
        (name, nightly.repo)
        for name, nightly in rules.nightlies.items()
        if facts.nightly in ("", name) and facts.repo.lower() in ("", nightly.repo.lower())
    ]
    return facts._replace(nightly=fitting[0][0], repo=fitting[0][1]) if len(fitting) == 1 else facts


def explanation(rules: Rules, facts: Facts, commit: str = "") -> list[tuple[str, str]]:
    """Rows of a heading and its text."""
    nightly = rules.nightly(facts.repo, facts.nightly)
    owners = rules.owners_of(facts)
    config = (f"{key}={value}" for key, value in facts.key.config)
    rows = [("Case", " ".join(filter(None, (facts.key.suite, facts.key.name, *config))))]

    if nightly is rules.nightlies.get(facts.nightly):
        rows.append(
            ("Nightly", f"{facts.nightly} in {nightly.repo} ({rules.place('nightlies', facts.nightly)})")
        )
    elif facts.nightly:
        rows.append(("Nightly", f"{facts.nightly}, with the defaults"))
    else:
        rows.append(("Nightly", "none given; rules for one nightly need --nightly"))
    if facts.repo and (refusal := rules.refusal(facts.repo, facts.nightly, any_repo=False)):
        rows.append(("Refused", refusal))

    rows.append(("Verdict", f"{rules.verdict(facts.status)} (status {facts.status})"))
    for owner in owners:
        match = ", ".join(f"{field}: {' | '.join(globs)}" for field, globs in owner.match.items())
        place = rules.place("owners", _position(rules.owners, owner))
        rows.append(("Owner rule", f"{place}  {match or 'every case'}"))
    rows.append(("cc", _listed(f"@{handle}" for owner in owners for handle in owner.cc)))
    rows.append(
        ("Labels", _listed([*nightly.labels, *(label for owner in owners for label in owner.labels)]))
    )

    if known := rules.known_failure(facts):
        place = rules.place_of_known(_position(rules.known_failures, known))
        rows.append(
            ("Known failure", "  ".join(filter(None, (str(place), known.reason.strip(), known.issue))))
        )
    else:
        rows.append(("Known failure", "no"))

    repro = repro_command(nightly.repro, facts, commit)
    if repro.missing:
        rows.append(("Repro", f"none: no usable value for {', '.join(repro.missing)}"))
    else:
        rows.append(("Repro", repro.command or "none: the nightly has no repro template"))
    return rows


def _position(entries: Sequence[object], entry: object) -> int:
    # By identity, as two rules may be equal.
    return next(index for index, each in enumerate(entries) if each is entry)


def _listed(words: Iterable[str]) -> str:
    first: dict[str, str] = {}
    for word in words:
        first.setdefault(word.lower(), word)
    return ", ".join(first.values()) or "none"

"""The output formats that `explain` knows. Lines reach them without colours, time or indentation."""

from bot.logs.patterns import builds, checks, faults, general, runtimes, suites

# Of the rules that match a line, the first counts.
RULES = (
    *general.WRAPPERS,
    *faults.RESOURCES,
    *suites.RULES,
    *checks.RULES,
    *builds.RULES,
    *faults.RULES,
    *runtimes.RULES,
    *general.RULES,
)

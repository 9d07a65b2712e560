"""Uncaught exceptions and panics."""

from bot.logs.patterns.rule import Rank, rule

# This names what failed, and an earlier error usually says why.
UNEXPLAINED = rule("exception", Rank.VAGUE, r"^(?:RuntimeError|Exception): (?:\S+ ){1,4}failed[.!]?$")

RULES = (
    UNEXPLAINED,
    rule(
        "exception",
        Rank.ERROR,
        r"""
        # Python, the JVM, JavaScript and .NET name the class first.
        ^(?:Uncaught |Caused(?: by)?: )?(?:[\w$]+(?:\.|::|\\))*[A-Z]\w*(?:Error|Exception)(?:$|:| \[| at )
        ^\[(?:ERROR|error)\] +(?:[\w$]+\.)+\w*(?:Error|Exception)(?:$|:)
        ^(?:Caused by: )?(?:[a-z_]\w*\.)+(?:Error|Exception|[A-Z]\w*(?:Failure|Failed|Expired))(?::|$)
        ^Exception: |^KeyboardInterrupt$|^Exception in thread "|^Unhandled (?i:exception)[.:] \S
        ^Error(?: \[\w+\])?: Cannot find (?:module|package)|^Error \[ERR_\w+\]
        # Rust, Ruby, PHP, Elixir, R, Julia, Perl.
        ^thread '.*' (?:\(\d+\) )?(?:panicked at|has overflowed)
        ^\S+:\d+:in [`'].*': .* \([A-Z][\w:]+\)$
        ^(?:PHP )?Fatal error: +\S|^\*\* \([\w.]+\) \S|^Error in \S.* :|^ERROR: \w+Error:
        ^\S.* at (?:\S+\.(?:pl|pm|t|PL)|\S*/\S+) line \d+(?:, <\w*> \w+ \d+)?\.$
        # Lua, Erlang, Haskell, OCaml.
        ^\S*lua(?:jit|[\d.]*): \S+:\d+: \S|^(?:\*\* |escript: )exception (?:error|exit|throw):
        ^(?:uncaught exception|\*\*\* Exception): \S|^Error: (?:Unbound \w+ |This (?:expression|pattern) )
    """,
    ),
)

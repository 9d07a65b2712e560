"""Errors in no particular tool's format, and errors that only pass another on."""

from bot.logs.patterns.rule import Rank, rule

WRAPPERS = (
    rule(
        "exception",
        Rank.SUMMARY,
        r"""
        ^(?:[\w.]+\.)?(?:CalledProcessError|ChildFailedError|SystemExit|InvocationError|BuildFailed)\b
        ^(?:Caused by: )?org\.apache\.maven\.[\w.]+Exception
        ^(?:Caused by: )?org\.gradle\.[\w.]+Exception
        ^(?:\w*Error: )?Command failed\b
        ^ERROR: InvocationError
    """,
    ),
    rule(
        "build",
        Rank.SUMMARY,
        r"""
        ^error: (?:could not compile|aborting due to|build failed|test failed|subprocess-exited-with-error)
        ^error: (?:command .* failed with exit|process didn't exit successfully|script ".*" exited)
        ^(?:collect2|clang\S*): error: (?:ld returned|linker command failed)
        ^(?:ERROR|error): (?:failed to (?:build|solve): .*did not complete|process ".*" did not complete)
        ^The command '.*' returned a non-zero code
        ^Execution failed for task\s
        ^> Task \S+ FAILED
        ^FAILED: \S
        ^\[ERROR\] Failed to execute goal .*(?:Compilation failure|There (?:are|were) test failures)
    """,
    ),
)

RULES = (
    rule(
        "error",
        Rank.ERROR,
        r"""
        ^(?:##\[error\]|::error[ :])
        ^(?:fatal|FATAL|Fatal error|FATAL ERROR): \S
    """,
    ),
    rule(
        "error",
        Rank.VAGUE,
        r"""
        ^(?:[\w./-]+: ){0,2}(?i:(?:fatal )?error|fatal|failure|failed)(?: ?\(\w+\))? ?[:!] +\S
        ^\[(?i:error|fatal)\]:? +\S
        ^(?:error|ERROR|FATAL|CRITICAL|Error) +[^ =]
        ^npm (?:ERR!|error) \S
        ^(?:✖|✗|✘|❌|×|⨯) ?\S
    """,
    ),
    rule(
        "error",
        Rank.SUMMARY,
        r"""
        \b(?:FAIL|FAILED|REGRESSION)(?::|!|$)
    """,
    ),
    rule(
        "error",
        Rank.HINT,
        r"""
        (?i:(?:^| )(?:failed|fatal|errors?:|cannot|can't|could not|couldn't|unable to)(?:[ .:!,]|$))
        (?i: (?:not found|denied|timed out|does not (?:exist|match)|out of date|must be|is missing)\b)
        ^(?:Invalid|Missing|Unknown|Unexpected|Unsupported) \w
        \bERROR\b
    """,
    ),
)

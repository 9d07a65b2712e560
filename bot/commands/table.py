"""Every command: how it is written, where it works and who may give it."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

ROLES = ("none", "read", "triage", "write", "maintain", "admin")


class Target(Enum):
    """What a comment is on. The values are for replies."""

    TRACKED = "an issue that nightlybot tracks"
    OTHER_ISSUE = "an issue that nightlybot does not track"
    PULL = "a pull request"


@dataclass(frozen=True)
class Flag:
    names: tuple[str, ...]  # the first is its key in a parsed command
    value: str = ""  # what follows it, as help shows it; empty for a switch
    is_list: bool = False  # it takes all the words that follow


@dataclass(frozen=True)
class Spec:
    name: str
    summary: str
    argument: str = ""  # as help shows it; in brackets if optional
    example: str = ""  # of the argument
    flags: tuple[Flag, ...] = ()
    targets: tuple[Target, ...] = (Target.TRACKED,)
    role: str = "write"  # unless the rules say otherwise
    open_to_author: bool = False  # on a pull request, its author needs no role

    @property
    def usage(self) -> str:
        flags = (f"[{flag.names[0]} {flag.value}".rstrip() + "]" for flag in self.flags)
        return " ".join(filter(None, [self.name, self.argument, *flags]))


def by_name(*specs: Spec) -> Mapping[str, Spec]:
    return {spec.name: spec for spec in specs}


COMMANDS = by_name(
    Spec("status", "Show each case's latest state, and why the issue is not closed yet."),
    Spec(
        "accept",
        "Known or intended: close the issue, and report its cases again only if they change.",
        "REASON",
        "the tolerance changed on purpose",
    ),
    Spec("mute", "Keep the issue up to date, without comments, for this long.", "DURATION", "7d"),
    Spec("unmute", "End a mute early."),
    Spec("split", "Move these cases to a new issue.", "CASES", "resnet50, detectron2_*"),
    Spec(
        "track",
        "Follow these failing cases in this issue, and close it when they pass.",
        "CASES",
        "torchbench/resnet50 dtype=float32",
        targets=(Target.TRACKED, Target.OTHER_ISSUE),
    ),
    Spec(
        "rerun",
        "Run the failing cases again, at the head of the branch or at a commit or pull request. "
        "On a pull request, rerun its failed jobs; its author may ask.",
        "[CASES]",
        "resnet50 --times 3",
        flags=(Flag(("--at",), "REF"), Flag(("--times",), "N")),
        targets=(Target.TRACKED, Target.PULL),
        open_to_author=True,
    ),
    Spec("bisect", "Search the range for the guilty commit."),
    Spec("culprit", "Name the guilty commit, and tell its author and code owners.", "SHA", "842d515"),
    Spec(
        "merge",
        "Merge this commit once its checks pass. `-f` skips checks; `-i` ignores those that fail now.",
        flags=(Flag(("-f", "--force"), '"REASON"'), Flag(("-i", "--ignore-current"))),
        targets=(Target.PULL,),
    ),
    Spec("cancel", "Stop a merge that is waiting.", targets=(Target.PULL,)),
    Spec(
        "revert",
        "Open a pull request that reverts this one, or the issue's guilty commit. It needs `-m`.",
        flags=(Flag(("-m", "--message"), '"REASON"'),),
        targets=(Target.PULL, Target.TRACKED),
    ),
    Spec("rebase", "Have GitHub bring the branch up to date with its base.", targets=(Target.PULL,)),
    Spec(
        "disable",
        "Have CI skip this test, until its tracking issue is closed.",
        "CASE",
        "test/test_ops.py::test_add --platforms linux, rocm",
        flags=(Flag(("--platforms",), "NAMES", is_list=True),),
        targets=tuple(Target),
    ),
    Spec("label", "Add these labels.", "LABELS", "bug, topic: docs", targets=tuple(Target), role="triage"),
    Spec("help", "List the commands.", targets=tuple(Target), role="anyone"),
)


def suffices(role: str, needed: str) -> bool:
    """A role that is not known, on either side, allows nothing."""
    if needed == "anyone":
        return True
    return role in ROLES and needed in ROLES[1:] and ROLES.index(role) >= ROLES.index(needed)

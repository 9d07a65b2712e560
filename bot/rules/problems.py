"""What is wrong with the rules, and where."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.errors import UserError

_SHOWN = 50


class Place(NamedTuple):
    file: str
    line: int  # from 1; 0 stands for the whole file or folder

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class Problem(NamedTuple):
    file: str
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{Place(self.file, self.line)}: {self.cause}"


class RulesError(UserError):
    """`problems` holds every problem, in file and line order."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(set(problems))
        super().__init__(self.problems)

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[:_SHOWN]]
        if len(self.problems) > _SHOWN:
            lines.append(f"and {len(self.problems) - _SHOWN} more problems")
        return "\n".join(lines)

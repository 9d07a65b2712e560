"""One line of the doctor's report."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    level: Literal["ok", "unknown", "fault"]  # unknown: it could not be checked, which is no fault
    subject: str
    text: str

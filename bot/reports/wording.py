"""Figures and changes as people read them."""

CHANGE_NAMES = {
    "new": "newly failing",
    "slower": "worse",
    "flaky": "flaky",
    "unverified": "failed, then no verdict",
    "fixed": "fixed",
    "faster": "better",
    "missing": "no longer run",
    "still_failing": "still failing",
}
NONE = "–"


def percent(share: float | None) -> str:
    if share is None:
        return NONE
    # One failure among thousands must not read as 100%.
    return "100%" if share == 1 else f"{min(share, 0.999):.1%}"


def ratio(value: float | None) -> str:
    return NONE if value is None else f"{value:.2f}×"


def number(value: float | None) -> str:
    if value is None:
        return NONE
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.4g}"

"""How the runs behind a table ended."""

from collections import Counter
from collections.abc import Iterable

UNFINISHED = "unfinished"
DIVERGED = "diverged"
NO_VERDICT = "without a verdict"
ORDER = ("ok", "doubtful", "failed", DIVERGED, UNFINISHED, NO_VERDICT)


def tally(verdicts: Iterable[str]) -> str:
    """As in '2 ok, 1 failed'."""
    counts = Counter(verdicts)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in ORDER if counts[verdict])


def overall(verdicts: Iterable[str]) -> str:
    """ok if all are, failed if none can be used, and else doubtful."""
    kinds = set(verdicts)
    if kinds <= {"ok"}:
        return "ok"
    return "doubtful" if kinds & {"ok", "doubtful", NO_VERDICT} else "failed"

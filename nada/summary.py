"""A whole result as plain text, for a terminal."""

from nada.explain import braces, describe, headline, support
from nada.result import Result
from nada.words import listing

LISTS = {
    "all": "Solutions",
    "well-conditioned": "Solutions (an ill-conditioned one may be missing)",
    "partial": "Solutions (there were too many sets to try them all)",
}


def summary(result: Result) -> str:
    """The answer, the reason for each measurable, and every solution that was listed."""
    lines = [headline(result), support(result), *result.advice]
    if result.evidence:
        lines += ["", "Selected"]
    for name, why in result.evidence.items():
        needed = f"needed for {listing(why.predicts)}" if why.predicts else "needed"
        lines.append(f"  {name}: {'always kept' if why.kept else needed}")
        if why.witness:
            lines.append(f"    {describe(why.witness)}")
    if result.dropped:
        lines += ["", "Left out"]
    for reason in dict.fromkeys(result.dropped.values()):
        names = [name for name, other in result.dropped.items() if other == reason]
        unproven = reason.reason == "irrelevant" and result.verdict == "undecided"
        words = "not seen to help" if unproven else reason.reason
        lines.append(f"  {listing(names)}: {words}" + (f" given {listing(reason.given)}" if reason.given else ""))
    if result.listing != "found":
        lines += ["", LISTS[result.listing], *(f"  {braces(members)}" for members in result.solutions)]
    return "\n".join([*lines, "", f"Verdict: {result.verdict}"])

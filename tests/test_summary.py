"""The audit's table and the reasons for each measurable, as the command prints them."""

from dataclasses import replace

import pytest

import nada
from nada import grounds, scores
from nada.audit.report import Dropped, Errors, History
from nada.summary import summary
from nada.words import ceiling
from tests import results


def lines(result):
    return [" ".join(line.split()) for line in summary(result).splitlines()]


def audited(**changes):
    result = results.unresolved()
    return replace(result, audit=replace(result.audit, **changes))


@pytest.mark.parametrize(
    ("share", "text"), [(0, "0.01%"), (3e-7, "0.01%"), (0.001, "0.1%"), (0.03101, "3.2%"), (0.07, "7%"), (1.0, "100%")]
)
def test_a_bound_is_never_rounded_down(share, text):
    assert ceiling(share) == text


def test_the_table_gives_three_errors_for_each_outcome_and_marks_a_real_gain():
    errors = {"reward": Errors(0.5, 0.49, 0.48), "x": Errors(0.9, 0.9, 0.06)}
    said = lines(audited(errors=errors, history=History("state", "x", 0.93, 1)))
    start = said.index("Error in With the set With all columns With the past")
    assert said[start + 1 : start + 3] == ["reward 50% 49% 48%", "next x 90% 90% ▼ 6%"]
    assert "▼ marks a gain that the audit found to be real." in said


def test_gaps_and_blanks_are_explained():
    assert "counts none of these gaps" in summary(audited(errors={"reward": Errors(0.5, 0.49, 0.48)}))
    assert "since the rows do not follow" in summary(audited(errors={"reward": Errors(0.5, 0.5, None)}))
    assert "since a column is missing already" in summary(results.refuted())


def test_detectable_is_put_in_plain_words():
    power = scores.remarks(replace(results.unresolved(), detectable=0.0123))[-1]
    assert "steadily removes 1.3% of an outcome's error is found 39 times in 40" in power
    assert "could be missed" in scores.remarks(replace(results.unresolved(), detectable=1.0))[-1]


def test_each_reason_carries_the_worst_figure_of_its_group():
    dropped = {
        "a": Dropped("irrelevant", (), 1.0, 0.0004),
        "b": Dropped("irrelevant", (), 0.9, 0.001),
        "c": Dropped("redundant", ("x",), 0.002),
        "d": Dropped("redundant", ("x",), 0.0),
        "e": Dropped("redundant", ("x", "gust"), 0.0),
        "f": Dropped("constant"),
        "g": Dropped("after-action"),
        "h": Dropped("unresolved", (), 1.0, 0.3),
    }
    assert list(map(str, grounds.left_out(replace(results.unresolved(), dropped=dropped)))) == [
        "h: not ruled out (may explain up to 30% of an outcome)",
        "g: written after the action (so no part of a state)",
        "c, d: redundant given x (at most 0.2% unexplained)",
        "e: redundant given x, gust (0% unexplained)",
        "a, b: irrelevant (each explains at most 0.1% of any outcome)",
        "f: constant (the same in every row)",
    ]


def test_a_refuted_set_calls_nothing_irrelevant_and_accounts_for_every_measurable():
    result = results.refuted()
    found = grounds.left_out(result)
    assert found[0].reason == "missing from the set" and result.audit.missing[0].name in found[0].names
    assert sorted(name for ground in found for name in ground.names) == sorted(result.measurables)
    assert (
        "irrelevant" not in summary(result) and "at most" not in summary(result) and "Try --rho 10" in summary(result)
    )


def test_too_few_samples_do_not_show_that_a_column_explains_nothing():
    assert "at most 0.01% of" not in summary(nada.run("labyrinth", samples=100))


def test_a_member_that_cannot_be_ruled_out_is_marked():
    assert "gust: kept only because it cannot be ruled out (the action gives it away" in summary(results.unresolved())


def test_a_wide_result_stays_short_and_leads_with_its_largest_gap():
    result = results.wide()
    said = lines(result)
    assert len(said) < 80 and max(map(len, said)) < 220
    assert [row.outcome for row in scores.rows(result)[:3]] == ["reward", "next m43", "next m0"]
    assert any(line.startswith("and 33 more outcomes") for line in said)
    assert sum(len(ground.names) for ground in grounds.left_out(result)) == 300

from dataclasses import replace

import pytest

import nada
from nada.ambiguity.judgement import Case, Extension, Judgement, Witness
from nada.explain import answer, describe, explain, finding, move, number
from nada.search.steps import Step

WALL = Witness(
    Case(0, 4, {"x": 2.0, "y": 0.0}, -1.0), Case(1, 9, {"x": 2.0, "y": 1.0}, -5.0), {"action": "RIGHT"}, "reward", "y"
)
AMBIGUOUS = Judgement(("x",), 0.5, {"reward": 0.5}, {"y": 1.0}, (Extension("y", {"reward": 1.0}, 9.0),), WALL, 100)


def test_the_thesis_example_3_4_1():
    assert describe(WALL, lambda case: f"({case.values['x']:g}, {case.values['y']:g})") == (
        "(2, 0) and (2, 1) look alike under {x}, but RIGHT pays −1 from one and −5 from the other. "
        "y tells them apart (0 against 1)."
    )


def test_a_step_is_its_move_its_witness_and_its_note():
    sentence = explain(Step("extension", (), AMBIGUOUS, note="It stalls."))
    assert sentence.startswith("Add x, giving {x}. Row 4 and row 9 look alike") and sentence.endswith("It stalls.")


def test_a_move_that_was_only_tried_says_so():
    assert move(Step("reduction", ("x", "y"), AMBIGUOUS, adopted=False)) == "Try removing y, leaving {x}."
    assert move(Step("swap", ("s",), AMBIGUOUS)) == "Swap s for x, giving {x}."


def test_no_evidence_is_not_called_no_ambiguity():
    assert "no evidence" in finding(Judgement(("x",), 0.0, {}, {}, (), None, support=0))


def test_a_stable_set_that_cannot_be_trusted_says_why():
    said = finding(Judgement(("x",), 0.0, {}, {}, (), None, support=8, doubt="Use more samples."))
    assert said.endswith("cannot be trusted. Use more samples.") and "no ambiguity" not in said


def test_a_stalled_search_says_where_it_stopped():
    result = nada.run("labyrinth", estimator="thesis", algorithm="1-printed")
    assert answer(result).startswith(
        f"The search stopped at {{}} with ambiguity left. It rests on {result.judgement.support:,} samples"
    )


def test_close_outcomes_get_enough_digits_to_differ():
    close = replace(WALL, first=replace(WALL.first, outcome=0.12341), second=replace(WALL.second, outcome=0.12349))
    assert "0.1234 from one and 0.1235 from" in describe(close)


@pytest.mark.parametrize(
    ("value", "text"), [(-5.0, "−5"), (-0.0, "0"), (12345.6, "12346"), (None, "blank"), (1e30, "1e+30")]
)
def test_numbers(value, text):
    assert number(value) == text


def test_the_answer_claims_only_what_the_result_does():
    result = nada.run("labyrinth", all_solutions=True)
    assert answer(result).startswith("The state is {x, y}.")
    assert "no smaller set does. {x, s} and {y, s} do just as well" in answer(result)
    assert "no smaller" not in answer(replace(result, minimality="irredundant"))
    for listing in ("found", "well-conditioned", "partial"):
        assert "no others" not in answer(replace(result, listing=listing))
    for verdict in ("undecided", "needs-history"):
        assert "The state is" not in answer(replace(result, verdict=verdict))

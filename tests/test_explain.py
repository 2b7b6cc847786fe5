from dataclasses import replace

import pytest

import nada
from nada.ambiguity.judgement import Case, Extension, Judgement, Witness
from nada.explain import answer, describe, explain, finding, move, number, outcome, picked
from nada.presets import published
from nada.search.steps import Step
from tests import results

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


@pytest.mark.parametrize(
    ("name", "settings"),
    [("mountain-car", {"rho": 0.01}), ("pinball", {"rho": 0.01}), ("cartpole-complex", published("cartpole-complex"))],
)
def test_a_refuted_set_is_the_estimators_choice_and_never_the_state(name, settings):
    result = nada.run(name, **settings)
    assert answer(result).startswith("The estimator chose the empty set, but that is not the state.")
    assert "The estimator sees nothing to add, but the audit asks for" in outcome(result, 0)
    assert explain(result.path[-1]).startswith("The audit refutes {}, and asks for")
    assert "The search does not follow" in outcome(result, len(result.path) - 1)


def test_the_rivals_of_a_refuted_set_are_not_said_to_do_well():
    assert "just as well" not in answer(replace(results.refuted(), solutions=[[], ["x"]]))


@pytest.mark.parametrize("minimality", ["smallest", "irredundant"])
def test_a_member_that_cannot_be_ruled_out_is_not_claimed_to_be_needed(minimality):
    said = answer(replace(results.unresolved(), minimality=minimality))
    assert said.startswith("The state is within {x, gust}.") and "gust is kept only because it cannot be" in said
    assert "none can be removed" not in said and "no smaller set" not in said


def test_a_member_that_the_user_keeps_is_not_claimed_to_be_needed():
    result = nada.select(results.expert_log().drop(columns="gust"), keep=["hum"])
    assert "no smaller set with hum does" in answer(replace(result, minimality="smallest"))
    assert "unless you stop keeping hum" in answer(replace(result, minimality="irredundant"))


def test_long_alternatives_are_named_by_how_they_differ():
    assert answer(results.wide()).endswith("The set with d43 for m43 does just as well.")


def test_at_the_audits_step_the_estimators_view_is_named_as_such():
    stable = replace(AMBIGUOUS, extensions=())
    assert explain(Step("audit", (), stable, note="It helps.")) == (
        "The audit adds x, giving {x}. It helps. The estimator sees nothing more to add."
    )
    assert explain(Step("audit", ("x", "y"), AMBIGUOUS, note="Nothing needs y.")) == (
        "The audit removes y, leaving {x}. Nothing needs y. "
        "The estimator would keep y, but the audit has the last word."
    )
    assert explain(Step("audit", ("s",), AMBIGUOUS)).startswith("The audit swaps s for x, giving {x}.")


def test_a_removal_that_the_audit_takes_back_says_so():
    back = replace(AMBIGUOUS, members=("x", "y"), extensions=())
    path = [Step("audit", ("x", "y"), AMBIGUOUS, note="Nothing needs y."), Step("audit", ("x",), back)]
    said = outcome(replace(results.unresolved(), path=path), 0)
    assert said == "Nothing needs y. But a closer look brings y back at step 2."


def test_a_set_that_only_the_estimator_accepts_is_not_passed_off_as_an_answer():
    result, rival = results.unresolved(), replace(AMBIGUOUS, members=("hum",), extensions=(), ambiguity=0.0)
    assert "not confirmed" in outcome(replace(result, path=[Step("swap", ("x",), rival, adopted=False)]), 0)
    assert picked(result, rival).endswith("That is the estimator's view, and not the audit's.")

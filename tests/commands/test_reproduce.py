import json


def test_a_table_is_printed_beside_its_reruns(command):
    code, out, _ = command("reproduce", "5.2", "--runs", 2, "--jobs", 1)
    assert code == 0
    assert out.startswith("Table 5.2")
    assert "Rerun on its parameters, it gives 2 right" in out


def test_json_holds_every_run_and_how_to_repeat_it(command):
    _, out, _ = command("reproduce", "5.2", "--runs", 1, "--jobs", 1, "--json")
    rows = json.loads(out)["items"]["table-5.2"]["rows"]
    assert [row["origin"] for row in rows] == ["thesis"] * 10 + ["published", "preset"]
    assert rows[10]["arguments"]["algorithm"] == "1-printed"


def test_a_figure_is_printed_as_numbers(command):
    _, out, _ = command("reproduce", "figure-4.4")
    assert ["500", "2.7", "2.7"] in [line.split() for line in out.splitlines()]


def test_the_list_and_the_refusals(command):
    assert len(command("reproduce", "--list")[1].splitlines()) == 35
    for arguments in (["8.1"], [""], ["5.1", "--runs", "0"]):
        code, out, err = command("reproduce", *arguments)
        assert (code, out, err.count("\n")) == (2, "", 1)

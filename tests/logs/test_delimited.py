import numpy as np
import pytest

from nada.errors import NadaError
from tests.logs.cart import AFTER, NOW, PLAIN, TRUTH, assert_read, read_text

CLEAN = PLAIN.to_csv(index=False)
HEADER, *ROWS = CLEAN.splitlines()


def lines(*parts):
    return "\n".join(parts) + "\n"


SAME = {
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "bars": CLEAN.replace(",", "|"),
    "aligned": PLAIN.to_string(index=False),
    "savetxt": "# " + CLEAN.replace(",", " "),
    "decimal commas": PLAIN.to_csv(index=False, sep=";", decimal=","),
    "decimal commas and tabs": PLAIN.to_csv(index=False, sep="\t", decimal=","),
    "quoted decimal commas": PLAIN.to_csv(index=False, decimal=","),
    "byte-order mark": "\ufeff" + CLEAN,
    "windows-1252": CLEAN.replace("x", "Öl (°C)").encode("cp1252"),
    "utf-16": CLEAN.replace("x", "θ").replace("\n", "\r\n").encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n"),
    "windows csv module": CLEAN.replace("\n", "\r\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no final line end": CLEAN.rstrip(),
    "spaces": CLEAN.replace(",", " , "),
    "all quoted": PLAIN.to_csv(index=False, quoting=1).replace(",", ", "),
    "capitals": lines(HEADER.upper(), *ROWS),
    "accents": lines("Épisode,Position é,Vitesse,Acción,Récompense", *ROWS),
    "title": lines("Run 7, by the night shift", "", HEADER, *ROWS),
    "export details": lines("Exported,2024-01-02,,,", "Rate,10,,,", ",,,,", HEADER, *ROWS),
    "separator line": lines("sep=,", HEADER, *ROWS),
    "groups and units": lines("run,cart,,control,", HEADER, "-,m,m/s,-,points", *ROWS),
    "empty rows": lines(HEADER, *ROWS[:4], "", ",,,,", "  ", *ROWS[4:], ",,,,"),
    "comments": lines("# rig 2", HEADER, *ROWS[:4], "# paused", *ROWS[4:]),
    "total": lines(HEADER, *ROWS, "Total,1.5,2.5,3,-70"),
    "trailing separator": lines(HEADER, *(row + "," for row in ROWS)),
    "pandas index": PLAIN.to_csv(),
    "r row names": lines(HEADER, *(f'"{i}",{row}' for i, row in enumerate(ROWS, 1))),
    "minus sign": CLEAN.replace("-", "−"),
    "header again": lines(HEADER, *ROWS[:7], HEADER, *ROWS[7:]),
    "cut short": CLEAN + "5,0.1",
    "printed scalars": PLAIN.assign(reward=[f"tensor({r}, device='cuda:0')" for r in PLAIN.reward]).to_csv(index=False),
}


@pytest.mark.parametrize("name", SAME)
def test_every_dialect_gives_the_clean_files_transitions(name):
    assert_read(read_text(SAME[name]))


@pytest.mark.parametrize("name", ["title", "empty rows", "comments", "header again", "groups and units"])
def test_row_numbers_are_those_that_a_spreadsheet_shows(name):
    written = SAME[name].splitlines()
    assert [written[row - 1] for row in read_text(SAME[name]).transitions.rows] == ROWS


ARRAYS = {
    "numpy": lambda a, b: f"[{a: .4f}  {b: .4f}]",
    "scientific": lambda a, b: f"[{a:.6e} {b:.6e}]",
    "wrapped line": lambda a, b: f'"[{a}\n {b}]"',
    "quoted list": lambda a, b: f'"[{a}, {b}]"',
    "bare list": lambda a, b: f"[{a}, {b}]",
    "bare tuple": lambda a, b: f"({a},{b})",
    "nested": lambda a, b: f'"[[{a}, {b}]]"',
    "repr": lambda a, b: f'"array([{a}, {b}], dtype=float32)"',
    "with reset's info": lambda a, b: f'"(array([{a}, {b}], dtype=float32), {{}})"',
    "numpy scalars": lambda a, b: f'"[np.float64({a}), np.float64({b})]"',
    "tensor": lambda a, b: f'"tensor([[{a}, {b}]])"',
    "no brackets": lambda a, b: f"{a} {b}",
}


@pytest.mark.parametrize("name", ARRAYS)
def test_array_cells_become_numbered_columns(name):
    cell, steps = ARRAYS[name], zip(NOW, TRUTH.action, TRUTH.reward, AFTER, strict=True)
    log = read_text(lines("obs,action,reward,next_obs", *(f"{cell(*s)},{a},{r},{cell(*n)}" for s, a, r, n in steps)))
    assert log.transitions.names == ("obs[0]", "obs[1]")
    assert_read(log, final=True)


@pytest.mark.parametrize("cell", ["{{'x': {}, 'y': np.int64({})}}", "{},{}"])
def test_a_state_may_be_a_printed_dict_or_a_pair(cell):
    rows = (f'"{cell.format(*place)}",-1.0' for place in [(0, 1), (2, 10)])
    assert read_text(lines("state,reward", *rows)).transitions.now.tolist() == [[0, 1], [2, 10]]


def test_a_tuple_may_mix_numbers_flags_and_words():
    data = read_text(lines("state,reward", "\"(14, False, 'red')\",1", "\"(20, True, 'blue')\",0")).transitions
    assert [column.read(v) for column, v in zip(data.measurables, data.now[0], strict=True)] == [14, 0, "red"]


@pytest.mark.parametrize("gap", ["", "NaN", "n/a", "inf", "1.797e308", "#DIV/0!", "None", "-"])
def test_a_gap_costs_one_cell_and_not_its_row(gap):
    data = read_text(CLEAN.replace(f",{NOW[3, 0]},", f",{gap},")).transitions
    assert np.argwhere(np.isnan(data.now)).tolist() == [[3, 0]]


def test_none_and_na_are_labels_among_words():
    data = read_text(lines("land,action,reward", "NA,None,1", "EU,left,2", "NA,left,3")).transitions
    assert (data.measurables[0].labels, data.action_columns[0].labels) == (("EU", "NA"), ("None", "left"))


def test_a_column_may_turn_to_words_after_many_numbers():
    data = read_text(lines("card,reward", *["2,0", "10,1"] * 300, *["ace,0"] * 2)).transitions
    assert [data.measurables[0].read(code) for code in data.now[[0, 1, -1], 0]] == ["2", "10", "ace"]


def test_thousands_are_read_where_the_file_shows_its_decimal_mark():
    german = read_text(lines("x;y;reward", "1.234,5;2.000;1", "7,25;30;2")).transitions
    english = read_text(lines("x,reward", '"1,234.5",1', '"2,000",2')).transitions
    assert (german.now.tolist(), english.now.tolist()) == ([[1234.5, 2000], [7.25, 30]], [[1234.5], [2000]])


REFUSED = {
    CLEAN.replace(f",{NOW[3, 0]},", ",about 3,"): "'x' has 'about 3' in row 5",
    lines("x,reward", '"1,234",1', '"2,345",2'): "'x' has '1,234' in row 2",
    lines("x,reward", "1.5 V,1", "2.5 V,2"): "'x' has '1.5 V' in row 2",
    lines("x,reward", "[1.5 2],1", "[1 2 3],2"): "another length in row 3",
    lines("x,reward", "[1.5 ... 2],1", "[1 ... 3],2"): "cut short",
    lines(HEADER, *ROWS[:3], "0,1", *ROWS[3:]): "Row 5 has 2 cells where the others have 5",
    lines(HEADER, *(row.replace(".", ",") for row in ROWS)): "header has 5 names but the rows have 8",
    b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR": "a picture",
    lines(HEADER, ROWS[0], "0,\0\0", *ROWS[1:]): "Line 3 holds a NUL",
    bytes(range(256)): "not a log in any format",
    lines(HEADER): "no rows",
    "": "empty",
}


@pytest.mark.parametrize(("text", "cause"), REFUSED.items(), ids=REFUSED.values())
def test_what_is_ambiguous_is_refused_by_name(text, cause):
    with pytest.raises(NadaError, match=cause):
        read_text(text)


def test_a_column_that_cannot_be_read_can_be_ignored():
    assert_read(read_text(PLAIN.assign(volts=[f"{x} V" for x in NOW[:, 0]]).to_csv(index=False), ignore="volts"))


def test_columns_without_a_header_get_numbers():
    roles = {"column 1": "episode", "column 4": "action", "column 5": "reward"}
    assert_read(read_text(lines(*ROWS), roles=roles))

"""`data`: a file of results reads the same however it was saved, and never matches by accident."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.check.outside import run_outside

PAPER = {"Base, Acc": "91.2", "Base, Loss": "0.31", "Ours, Acc": "93.4", "Ours, Loss": "0.25"}
CSV = "Method,Acc,Loss\nBase,91.23,0.312\nOurs,93.41,0.2549\n"


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")

    def run(text, reported=PAPER, name="results.csv", **options):
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return run_outside("data", str(folder / name), options, reported)

    return run


def holds(result):
    return result["outcome"] == "passed" and "uncompared" not in result


SAVED = {
    "plain": CSV,
    "semicolons": CSV.replace(",", ";"),
    "decimal commas": CSV.replace(",", ";").replace(".", ","),
    "tabs": CSV.replace(",", "\t"),
    "bars": CSV.replace(",", "|"),
    "capitals": CSV.upper(),
    "spaces": CSV.replace(",", " , "),
    "byte-order mark and CRLF": "\ufeff" + CSV.replace("\n", "\r\n"),
    "empty rows": "\n,,\n" + CSV.replace("\n", "\n\n,,\n"),
    "a title and a note": f"Table 1,,\n# made today\n{CSV}Source: our runs\n",
    "a separator line": "sep=;\n" + CSV.replace(",", ";"),
    "another order": "Method,Loss,Acc\nOurs,0.2549,93.41\nBase,0.312,91.23\n",
    "the names last": "Loss,Acc,Method\n0.2549,93.41,Ours\n0.312,91.23,Base\n",
    "R's row numbers": '"","Method","Acc","Loss"\n"1","Base",91.23,0.312\n"2","Ours",93.41,0.2549\n',
    "R's row names": "Acc,Loss\nBase,91.23,0.312\nOurs,93.41,0.2549\n",
    "a blank corner": CSV.replace("Method", ""),
    "one value a row": "m,what,value\nBase,Acc,91.23\nBase,Loss,0.312\nOurs,Acc,93.41\nOurs,Loss,0.2549\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(check, way):
    result = check(SAVED[way])
    assert holds(result), result
    assert (result["grade"], "reran nothing" in result["message"]) == ("replayed", True)
    assert check(SAVED[way], PAPER | {"Ours, Loss": "0.26"})["outcome"] == "refuted"


@pytest.mark.parametrize(
    "data",
    [
        {"Base, Acc": 91.23, "Base, Loss": 0.312, "Ours, Acc": 93.41, "Ours, Loss": 0.2549},
        {"base": {"acc": [91.23], "loss": 0.312}, "ours": {"acc": "93.41", "loss": 0.2549}},
        {"table": [{"m": "Base", "acc": 91.23, "loss": 0.312}, {"m": "Ours", "acc": 93.41, "loss": 0.2549}]},
    ],
)
def test_json_may_be_flat_nested_or_a_list_of_rows(check, data):
    assert holds(check(json.dumps(data), name="results.json"))


def test_every_value_is_compared_after_one_fails(check):
    result = check(CSV, PAPER | {"Base, Acc": "91.3", "Ours, Loss": "0.26"})
    assert [value["matches"] for value in result["values"]] == [False, True, True, False]
    assert "Base, Acc is reported as 91.3" in result["witness"]


def test_a_name_that_is_not_there_gets_the_nearest_ones(check):
    result = check(CSV.replace("Acc", "Accuracy"))
    assert result["uncompared"] == ["Base, Acc", "Ours, Acc"]
    assert result["nearest"]["Ours, Acc"][0] == "Ours, Accuracy"
    assert check("a,b\nc,1\n")["outcome"] == "vacuous"


def test_names_maps_headings_and_their_parts(check):
    paper = {"Big net, Set A Top-1": "1.0", "Big net, Set A Top-5": "2.0"}
    assert holds(check("m,a_top_1,a_top_5\nbig,1,2\n", paper, names={"Big net": ["big"], "Set A": ["a"]}))


def test_two_headings_may_share_one_result(check):
    paper = {"Bike, N": "11,122", "Bike, N (2)": "11,122"}
    assert holds(check("set,n,d\nBike,11122,17\n", paper, names={"N (2)": ["n"]}))


def test_names_can_swap_two_headings(check):
    assert check(CSV, names={"Acc": ["Loss"], "Loss": ["Acc"]})["outcome"] == "refuted"


def test_both_parts_of_a_value_are_compared(check):
    paper, names = {"a, x": "1.23 ± 0.04"}, {"x": ["mean", "sd"]}
    assert holds(check("m,x\na,1.231 ± 0.041\n", paper))
    assert holds(check("m,mean,sd\na,1.231,0.041\n", paper, names=names))
    assert check("m,mean,sd\na,1.231,0.05\n", paper, names=names)["outcome"] == "refuted"
    assert "which is 2 numbers" in check("m,x\na,1.231\n", paper)["message"]


def test_fractions_against_percentages_say_so_and_can_be_scaled(check):
    text = CSV.replace("91.23", "0.9123").replace("93.41", "0.9341")
    assert "too small by a factor of 100" in check(text)["witness"]
    assert holds(check(text, scale={"Acc": "100"}))


@pytest.mark.parametrize(
    ("typed", "found", "agrees"),
    [
        ("<.001", "<2e-16", True),
        ("<.001", "<.001", True),
        ("<.001", "<.05", False),
        ("0.001", "<.001", False),
        ("<.05", ">.01", False),
    ],
)
def test_a_bound_in_the_file_supports_only_what_it_implies(check, typed, found, agrees):
    assert holds(check(f"name,value\np,{found}\n", {"p": typed})) == agrees


@pytest.mark.parametrize(
    ("paper", "rows"),
    [
        ({"Ours, x": "1", "Ours+, x": "1"}, "Ours,1"),
        ({"-1, x": "1"}, "1,1"),
        ({"0.1, x": "1"}, "0 1,1"),
        ({"n, x": "1", "N, x": "1"}, "n,1"),
        ({"a-b, x": "1", "a/b, x": "1"}, "a b,1"),
    ],
)
def test_one_result_does_not_stand_for_a_different_row(check, paper, rows):
    assert not holds(check(f"m,x\n{rows}\nother,2\n", paper))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CSV + "Ours,80,0.25\n", "more than once"),
        (CSV.replace("93.41", "NA"), "has 'NA' for Ours, Acc"),
        (CSV.replace("93.41", ""), "has nothing for Ours, Acc"),
        (CSV.replace("93.41", "93,41"), ":3 has more cells than the header"),
        ("m;Acc\nBase;91,230\nOurs;93,410\n", "may be a decimal sign"),
        (CSV.encode("utf-16"), "not UTF-8"),
        (CSV.replace("0.312", "(0.312)"), "If the brackets mean a minus sign"),
        ("", "needs a header"),
    ],
)
def test_an_ambiguous_file_is_an_error_that_names_the_cause(check, text, cause):
    result = check(text)
    assert (result["outcome"], cause in result["message"]) == ("error", True), result


def test_a_key_that_stands_twice_in_json_is_refused(check):
    assert "more than once" in check('{"x": 2, "x": 1}', {"x": "1"}, "r.json")["message"]


def test_a_claim_with_no_values_is_vacuous(check):
    assert check(CSV, {})["outcome"] == "vacuous"


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from([*',,;\t\n\n"{}[]: ', "a", "x", "1", "2.5", "1,5", "1e999999", '"x"', "null"]),
        max_size=25,
    ),
    st.sampled_from(["r.csv", "r.json"]),
)
def test_no_file_crashes_the_reader_or_gives_a_number_that_it_lacks(check, pieces, name):
    assert not holds(check("".join(pieces), {"a, x": "7", "x": "7"}, name))

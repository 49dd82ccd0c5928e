"""Every command that prints a result can print it as CSV."""

import io
import json

import click
import pandas
import pytest

import ri
from ri.cli import COMMANDS, demo, main

PRINT_NOTHING = {"plot", "export", "explore"}  # they write a file, or serve pages

# The arguments of each other command, and one column of its CSV.
RUNS = {
    "demo": ("", "neighbor"),
    "build": ("{text} -o {output}", "files.line"),
    "from-counts": ("{counts} --method counts -o {output}", "contexts"),
    "tokens": ("{text} -n 2", "token"),
    "phrases": ("{text} --threshold 0", "score"),
    "info": ("{model}", "method.dim"),
    "neighbors": ("{model} sea1", "cosine"),
    "similarity": ("{model} sea1 sea2", "angle"),
    "analogy": ("{model} sea1 law1 sea2", "cosine"),
    "contexts": ("{model} sea1", "weight"),
    "explain": ("{model} sea1 sea2", "count_a"),
    "lines": ("{text} sea1", "text"),
    "geometry": ("{model}", "twonn_low"),
    "filaments": ("{model} sea1", "parent"),
    "evaluate": ("{model} {pairs}", "model"),
    "update": ("{model} {text} -o {output} --force", "documents"),
    "forget": ("{model} {first_line} -o {output}", "documents"),
    "merge": ("{model} {model} -o {output}", "tokens"),
    "rebuild": ("{model} -o {output}", "bytes"),
    "compare": ("{model} {swapped}", "more_in_a"),
    "stability": ("{text} -w sea1 --resamples 2", "survival"),
}


@pytest.fixture(scope="module")
def paths(model, text_file, planted, tmp_path_factory):
    folder = tmp_path_factory.mktemp("csv")
    (folder / "pairs.txt").write_text("sea1 sea2 9\nlaw1 law2 8\nsea1 law1 2\nsky1 law2 3\nsky1 town2 1\n")
    (folder / "first.txt").write_text(" ".join(planted[0]))
    (folder / "counts.csv").write_text("word,drink,drive\ncat,5,0\ncar,1,7\n")
    swap = {"sea1": "law1", "law1": "sea1"}
    ri.save(ri.build([[swap.get(word, word) for word in document] for document in planted]), folder / "swapped.ri")
    return {
        "model": model,
        "text": text_file,
        "pairs": folder / "pairs.txt",
        "counts": folder / "counts.csv",
        "first_line": folder / "first.txt",
        "swapped": folder / "swapped.ri",
        "output": folder / "output.ri",
    }


def read_csv(printed):
    return pandas.read_csv(io.StringIO(printed.stdout))


@pytest.mark.parametrize("command", [command for command in COMMANDS if command not in PRINT_NOTHING])
def test_a_command_prints_csv_or_json_but_not_both(run, paths, command, monkeypatch):
    monkeypatch.setattr(demo, "docstrings", lambda: ["the median of a sine", "an integer has no sine"] * 20)
    template, column = RUNS[command]
    arguments = [argument.format(**paths) for argument in template.split()]
    assert read_csv(run(command, *arguments, "--csv"))[column].notna().any()
    assert "give --json or --csv, not both" in run(command, *arguments, "--csv", "--json", status=2).stderr


@pytest.mark.parametrize("command", sorted(PRINT_NOTHING))
def test_a_command_that_prints_nothing_offers_neither(command):
    parameters = main.get_command(click.Context(main), command).params
    assert not {"--json", "--csv"} & {flag for parameter in parameters for flag in parameter.opts}


def test_the_csv_is_the_data_frame_and_the_json_is_the_object(run, space, model, paths):
    evaluation = ri.evaluate(space, paths["pairs"])
    results = [
        (["explain", model, "sea1", "sea2"], space.explain("sea1", "sea2")),
        (["filaments", model, "sea1"], ri.geometry.filaments(space, "sea1")),
        (["filaments", model, "sea1", "--to", "sea2"], ri.geometry.chain(space, "sea1", "sea2")),
        (["evaluate", model, paths["pairs"]], [{"model": str(model), **evaluation}]),
    ]
    for arguments, result in results:
        pandas.testing.assert_frame_equal(
            read_csv(run(*arguments, "--csv")), pandas.DataFrame(result), check_exact=True
        )

    assert list(json.loads(run("filaments", model, "sea1", "--json").stdout)) == ["word", "nodes", "branches"]
    assert json.loads(run("explain", model, "sea1", "sea2", "--json").stdout)["a"] == "sea1"
    (record,) = json.loads(run("evaluate", model, paths["pairs"], "--json").stdout)
    assert record["interval"] == list(evaluation.interval)


def test_no_rows_still_have_a_header(run, model, text_file):
    assert run("lines", text_file, "absent", "--csv").stdout == '"file","line","text"\n'
    assert run("tokens", text_file, "-n", 0, "--csv").stdout == '"document","position","token"\n'
    assert run("compare", model, model, "--csv").stdout.startswith('"word","effect",')


def test_tokens_are_numbered_and_stay_text(run):
    printed = run("tokens", "-", "--tokenizer", "whitespace", "--csv", input="=1+1 -5\nnull\n")
    assert printed.stdout.splitlines()[1:] == ['1,1,"\'=1+1"', '1,2,"\'-5"', '2,1,"null"']

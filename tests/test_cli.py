"""The `ri` command as a user meets it: its output, its messages, its help, and how it starts and stops."""

import json
import signal
import subprocess
import sys

import pytest
from helpers import heed_ctrl_c

import ri
from ri.cli import COMMANDS


def test_a_built_model_answers_queries(run, text_file, tmp_path):
    model = tmp_path / "a.ri"
    built = run("build", text_file, "-o", model, "--preset", "paper", "--stop-contexts", 4, "--window", "1,3")
    assert "1,500 documents" in built.stderr
    assert "1 file by line" in built.stderr
    assert "76 words kept" in built.stderr
    assert built.stdout == ""

    method = json.loads(run("info", model, "--json").stdout)["method"]
    assert method["window"] == [1, 3]
    assert method["min_count"] == 10

    neighbors = json.loads(run("neighbors", model, "SEA1", "-k", 3, "--json").stdout)
    assert [row["word"][:3] for row in neighbors] == ["sea"] * 3
    assert f"{neighbors[0]['cosine']:.3f}" in run("neighbors", model, "sea1").stdout
    assert "cosine 1.0000" in run("similarity", model, "sea1", "sea1").stdout

    best_answer = run("analogy", model, "sea1", "law1", "sea2").stdout.splitlines()[1]
    assert best_answer.startswith("law")


def test_tokens_from_standard_input(run):
    assert run("tokens", "-", input="One, two!\nThree").stdout == "one two\nthree\n"


def test_mistakes_are_one_plain_line(run, model, text_file, tmp_path):
    mistakes = [
        (["neighbors", model, "musik1"], "did you mean 'music1'"),
        (["neighbors", tmp_path / "none.ri", "a"], "none.ri: no such file"),
        (["build", "-", "-o", tmp_path / "no/a.ri"], "its folder does not exist"),
        (["build", text_file, "-o", text_file], "would be lost"),
        (["build", text_file, "-o", tmp_path / "a", "--dim", "-1"], "dim must be"),
        (["build", text_file, "-o", tmp_path / "a", "--method", "counts", "--dim", "9"], "--dim belongs to"),
    ]
    for arguments, message in mistakes:
        error = run(*arguments, status=1).stderr
        assert message in error
        assert error.count("\n") == 1


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_is_listed_and_has_help(run, command):
    assert command in run("--help").stdout
    assert "Usage" in run(command, "--help").stdout


def test_the_demo_finds_related_words(run):
    lines = run("demo").stdout.splitlines()
    neighbors = dict(line.split(maxsplit=1) for line in lines)
    assert "eigenvectors" in neighbors["eigenvalues"]
    assert "cosine" in neighbors["sine"]


def test_ctrl_c_stops_a_build_and_writes_nothing(tmp_path):
    command = [sys.executable, "-m", "ri", "build", "-", "-o", tmp_path / "a.ri"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=heed_ctrl_c) as process:
        process.stdin.write(b"some words\n" * 500_000)  # more than a pipe holds, so the build has begun to read
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=30)
    assert b"Traceback" not in errors
    assert process.returncode == 130
    assert not list(tmp_path.iterdir())


def test_a_query_imports_nothing_heavy(model):
    command = [sys.executable, "-X", "importtime", "-m", "ri", "neighbors", model, "sea1"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "numpy" in imported
    for package in ("scipy", "icu4py", "tqdm", "xopen"):
        assert package not in imported


def test_control_characters_are_spelled_out(run, tmp_path):
    right_to_left_override = "\u202e"
    terminal_escape = "\x9b"
    persian = "می\u200cخواهم"  # its non-joiner is part of the spelling, and must stay
    words = ["plain", f"a{right_to_left_override}b", f"c{terminal_escape}d", persian]
    model = tmp_path / "a.ri"
    ri.save(ri.Space.from_vectors(words, [[1, 1], [1, 2], [1, 3], [1, 4]]), model)

    table = run("neighbors", model, "plain").stdout
    json_text = run("neighbors", model, "plain", "--json").stdout
    for output in (table, json_text):
        assert right_to_left_override not in output
        assert terminal_escape not in output
    assert "a\\u202eb" in table
    assert persian in table
    assert [row["word"] for row in json.loads(json_text)] == words[1:]

import json
import signal
import subprocess
import sys

import pytest
from helpers import heed_ctrl_c

import ri
from ri.cli import COMMANDS


def test_build_and_ask(run, text_file, tmp_path):
    model = tmp_path / "a.ri"
    summary = run("build", text_file, "-o", model, "--preset", "paper", "--stop-contexts", 4, "--window", "1,3")
    assert "1,500 documents" in summary.stderr and "1 file by line" in summary.stderr
    assert "76 words kept" in summary.stderr and summary.stdout == ""
    method = json.loads(run("info", model, "--json").stdout)["method"]
    assert (method["window"], method["min_count"]) == ([1, 3], 10)
    found = json.loads(run("neighbors", model, "SEA1", "-k", 3, "--json").stdout)
    assert [row["word"][:3] for row in found] == ["sea"] * 3
    assert f"{found[0]['cosine']:.3f}" in run("neighbors", model, "sea1").stdout
    assert "cosine 1.0000" in run("similarity", model, "sea1", "sea1").stdout
    assert run("analogy", model, "sea1", "law1", "sea2").stdout.splitlines()[1].startswith("law")


def test_tokens_from_standard_input(run):
    assert run("tokens", "-", input="One, two!\nThree").stdout == "one two\nthree\n"


def test_mistakes_are_one_plain_line(run, model, text_file, tmp_path):
    for arguments, message in [
        (["neighbors", model, "musik1"], "did you mean 'music1'"),
        (["neighbors", tmp_path / "none.ri", "a"], "none.ri: no such file"),
        (["build", "-", "-o", tmp_path / "no/a.ri"], "its folder does not exist"),
        (["build", text_file, "-o", text_file], "would be lost"),
        (["build", text_file, "-o", tmp_path / "a", "--dim", "-1"], "dim must be"),
        (["build", text_file, "-o", tmp_path / "a", "--method", "counts", "--dim", "9"], "--dim belongs to"),
    ]:
        error = run(*arguments, status=1).stderr
        assert message in error and error.count("\n") == 1


@pytest.mark.parametrize("command", COMMANDS)
def test_help(run, command):
    assert command in run("--help").stdout and "Usage" in run(command, "--help").stdout


def test_demo(run):
    lines = dict(line.split(maxsplit=1) for line in run("demo").stdout.splitlines())
    assert "eigenvectors" in lines["eigenvalues"] and "cosine" in lines["sine"]


def test_ctrl_c_stops_a_build_and_writes_nothing(tmp_path):
    command = [sys.executable, "-m", "ri", "build", "-", "-o", tmp_path / "a.ri"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=heed_ctrl_c) as process:
        process.stdin.write(b"some words\n" * 500_000)
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate(timeout=30)[1]
    assert process.returncode == 130 and not list(tmp_path.iterdir())


def test_a_query_imports_nothing_heavy(model):
    command = [sys.executable, "-X", "importtime", "-m", "ri", "neighbors", model, "sea1"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "numpy" in imported and not any(name in imported for name in ("scipy", "icu4py", "tqdm", "xopen"))


def test_control_characters_are_spelled_out(run, tmp_path):
    words = ["plain", "a\u202eb", "c\x9bd", "می\u200cخواهم"]
    ri.save(ri.Space.from_vectors(words, [[1, 1], [1, 2], [1, 3], [1, 4]]), tmp_path / "a.ri")
    table, as_json = (run("neighbors", tmp_path / "a.ri", "plain", *more).stdout for more in ([], ["--json"]))
    assert not {"\u202e", "\x9b"} & set(table + as_json) and "a\\u202eb" in table and words[3] in table
    assert [row["word"] for row in json.loads(as_json)] == words[1:]

"""A command says that an extra is missing before it reads anything."""

import sys

import pytest


@pytest.mark.parametrize(
    ("command", "missing", "packages"),
    [
        ("plot absent.ri sea1 -o map.svg", ["matplotlib", "sklearn"], "matplotlib scikit-learn"),
        ("plot absent.ri sea1 -o map.svg", ["sklearn"], "scikit-learn"),
        ("geometry absent.ri --report page.html", ["matplotlib"], "matplotlib"),
        ("explore absent.ri", ["fastapi", "matplotlib"], "fastapi matplotlib"),
        ("explore absent.ri", ["uvicorn"], "uvicorn"),
        ("demo --explore --no-browser", ["uvicorn"], "uvicorn"),
    ],
)
def test_a_missing_extra_is_the_first_thing_said(run, monkeypatch, tmp_path, command, missing, packages):
    monkeypatch.chdir(tmp_path)
    for module in missing:
        monkeypatch.setitem(sys.modules, module, None)
    (message,) = run(*command.split(), status=1).output.splitlines()
    assert message.endswith(f"run: pip install {packages}")


def test_a_map_by_pca_needs_no_scikit_learn(run, model, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    run("plot", model, "sea1", "-k", 3, "--method", "pca", "-o", tmp_path / "map.svg")
    assert "sea1" in (tmp_path / "map.svg").read_text()

"""Figures, and the commands that measure and draw a space."""

import itertools
import json
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

import ri
from ri import geometry
from ri.plot.maps import map_figure
from ri.plot.style import blank_figure, rendered

SVG_TEXT = "{http://www.w3.org/2000/svg}text"


def test_each_figure_draws_on_given_axes(space, planted):
    angles = geometry.angles(space)
    for draw, arguments in [
        (ri.plot.angle_densities, []),
        (ri.plot.angle_distribution, [angles, angles]),
        (ri.plot.angle_tail, [angles]),
        (ri.plot.dimension_curve, [angles.curve()]),
        (ri.plot.spectrum, [geometry.spectrum(space)]),
        (ri.plot.structure, [space]),
        (ri.plot.filaments, [geometry.filaments(space, "sea1")]),
        (ri.plot.saturation, [ri.saturation(space, planted, ["sea1"], most=4)]),
        (ri.plot.word_map, [space, "sea1"]),
    ]:
        ax = blank_figure(6, 4).subplots()
        assert draw(*arguments, ax=ax) is ax
        assert ax.has_data()


def test_plot_says_what_to_install_without_matplotlib():
    program = "import sys; sys.modules['matplotlib'] = None; import ri; ri.plot"
    process = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "run: pip install matplotlib" in process.stderr


@pytest.mark.parametrize(("count", "method"), [(3, "tsne"), (60, "pca"), (500, "tsne")])
def test_map_labels_do_not_overlap(count, method):
    words = [f"word{i}" for i in range(count)]
    space = ri.Space.from_vectors(words, geometry.lumpy(count, 20, radius=30))
    figure = map_figure(space, space.words, k=0, method=method)
    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in figure.axes[0].texts]
    assert len(boxes) == count
    assert not any(box.overlaps(other) for box, other in itertools.combinations(boxes, 2))


def test_words_stay_text_in_a_map():
    words = ["<script>", "$\\frac$", "a&b"]
    figure = map_figure(ri.Space.from_vectors(words, np.eye(3)), words, k=0, method="pca")
    svg = ElementTree.fromstring(rendered(figure, "svg"))
    assert [element.text for element in svg.iter(SVG_TEXT)] == words


def test_the_geometry_command_writes_a_self_contained_report(run, model, text_file, tmp_path):
    path = tmp_path / "page.html"
    assert "shuffled" in run("geometry", model, "--corpus", text_file, "--report", path).stdout
    page = path.read_text()
    assert page.count("<svg") == 4
    assert "src=" not in page


def test_the_geometry_command_samples_a_matrix(run, tmp_path):
    path = tmp_path / "a.npy"
    np.save(path, geometry.filamentary(900, 30))
    summary = json.loads(run("geometry", path, "--sample", 600, "--json").stdout)
    assert summary["words"] == 600
    assert summary["structure"]["kind"] == "filamentary"
    assert "sample" in summary["notes"][0]


def test_the_filaments_command_prints_a_tree(run, model):
    assert run("filaments", model, "sea1", "-k", 5).stdout.count("─ sea") == 5


@pytest.mark.parametrize(("extension", "signature"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_the_plot_command_writes_the_format_of_the_extension(run, model, tmp_path, extension, signature):
    path = tmp_path / f"map.{extension}"
    run("plot", model, "sea1", "law1", "sky1", "-o", path)
    assert path.read_bytes().startswith(signature)

import itertools
import json
from xml.etree import ElementTree

import numpy as np
import pytest

import ri
from ri import geometry
from ri.plot.maps import map_figure
from ri.plot.style import blank_figure, rendered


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
        assert draw(*arguments, ax=ax) is ax and ax.has_data()


@pytest.mark.parametrize(("count", "method"), [(3, "tsne"), (60, "pca"), (500, "tsne")])
def test_map_labels_do_not_overlap(count, method):
    space = ri.Space.from_vectors([f"word{i}" for i in range(count)], geometry.lumpy(count, 20, radius=30))
    figure = map_figure(space, space.words, 0, method)
    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in figure.axes[0].texts]
    assert len(boxes) == count and not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


def test_words_stay_text_in_a_map():
    words = ["<script>", "$\\frac$", "a&b"]
    svg = ElementTree.fromstring(rendered(map_figure(ri.Space.from_vectors(words, np.eye(3)), words, 0, "pca"), "svg"))
    assert [element.text for element in svg.iter("{http://www.w3.org/2000/svg}text")] == words


def test_commands(run, model, text_file, tmp_path):
    page = tmp_path / "page.html"
    assert "shuffled" in run("geometry", model, "--corpus", text_file, "--report", page).stdout
    assert page.read_text().count("<svg") == 4 and "src=" not in page.read_text()
    np.save(tmp_path / "a.npy", geometry.filamentary(900, 30))
    found = json.loads(run("geometry", tmp_path / "a.npy", "--sample", 600, "--json").stdout)
    assert (found["words"], found["structure"]["kind"]) == (600, "filamentary") and "sample" in found["notes"][0]
    assert run("filaments", model, "sea1", "-k", 5).stdout.count("─ sea") == 5
    for extension, start in {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF"}.items():
        run("plot", model, "sea1", "law1", "sky1", "-o", tmp_path / f"map.{extension}")
        assert (tmp_path / f"map.{extension}").read_bytes().startswith(start)

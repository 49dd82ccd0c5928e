"""The geometry of a space as one self-contained page."""

import html

from matplotlib.figure import Figure

from ri._support.table import html_table
from ri.geometry.surveys import Survey
from ri.geometry.synthetic import filamentary, homogeneous, lumpy
from ri.plot.angle_figures import DEFAULT_DIMS, angle_densities, angle_distribution, angle_tail, uniform_dimension
from ri.plot.curves import dimension_curve, spectrum
from ri.plot.shapes import FEWEST_CLOUD_POINTS, draw_cloud, structure
from ri.plot.style import blank_figure, rendered

FIGURE_WIDTH = 10  # inches
CLOUD_POINTS = 800
CLOUD_DIM = 10
LONGEST_METHOD = 400  # characters; a method can hold a long list of stop words

STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1b1b1b; background: #fff; max-width: 60rem;
  margin: 2rem auto; padding: 0 1rem }
h1 { overflow-wrap: anywhere } figure { margin: 2rem 0 } figcaption { color: #444 } svg { width: 100%; height: auto }
table { border-collapse: collapse; display: block; overflow-x: auto; font-variant-numeric: tabular-nums }
th, td { padding: .15rem .7rem; text-align: right; border-bottom: 1px solid #e3e3e3 }
th:first-child, td:first-child { text-align: left }
"""


def _figure_html(figure: Figure, title: str, caption: str) -> str:
    document = rendered(figure, "svg").decode()
    svg = document[document.index("<svg") :]  # without the prolog of an XML file
    return f"<figure>{svg}<figcaption><b>{title}.</b> {caption}</figcaption></figure>"


def _densities_figure(survey: Survey) -> str:
    dims: list[float] = list(DEFAULT_DIMS)
    caption = (
        "The angle between random directions in d dimensions. The higher d, the nearer all pairs are to a right angle."
    )
    own_dimension = uniform_dimension(survey.angles)
    if own_dimension is not None:
        dims.append(own_dimension)
        caption += " The last curve has the global dimension of this space."
    figure = blank_figure(FIGURE_WIDTH, height=3.2)
    angle_densities(dims, ax=figure.subplots())
    return _figure_html(figure, "Figure 1", caption)


def _angles_figure(survey: Survey) -> str:
    shuffled_angles = None if survey.shuffled is None else survey.shuffled.angles
    figure = blank_figure(FIGURE_WIDTH, height=3.6)
    left, right = figure.subplots(1, 2)
    angle_distribution(survey.angles, shuffled_angles, ax=left)
    angle_tail(survey.angles, shuffled_angles, ax=right)
    caption = (
        "The angles between all pairs of words: the peak (left), and the tail of neighbours on a log scale "
        "(right). The dashed curve is centred on the median."
    )
    return _figure_html(figure, "Figure 2", caption)


def _structures_figure(survey: Survey) -> str:
    figure = blank_figure(FIGURE_WIDTH, height=2.9)
    panels = figure.subplots(1, 4)
    structure(homogeneous(CLOUD_POINTS, CLOUD_DIM), title="homogeneous", ax=panels[0])
    structure(lumpy(CLOUD_POINTS, CLOUD_DIM, lumps=9), title="lumpy", ax=panels[1])
    structure(filamentary(CLOUD_POINTS, CLOUD_DIM, filaments=6), title="filamentary", ax=panels[2])
    if len(survey._points) >= FEWEST_CLOUD_POINTS:
        draw_cloud(panels[3], survey._points, title="this space", most_words=CLOUD_POINTS)
    caption = (
        f"Three generated structures, and up to {CLOUD_POINTS} words around one word of this space, each in its "
        "principal plane. The verdict in the table rests on all dimensions, not on this picture."
    )
    return _figure_html(figure, "Figure 3", caption)


def _dimensions_figure(survey: Survey) -> str:
    shuffled_curve = None if survey.shuffled is None else survey.shuffled.curve
    figure = blank_figure(FIGURE_WIDTH, height=3.6)
    left, right = figure.subplots(1, 2)
    dimension_curve(survey.curve, shuffled_curve, ax=left)
    if survey.spectrum is not None:
        spectrum(survey.spectrum, ax=right)
    caption = "Local dimension by radius with its 95% band (left), and the PCA spectrum (right)."
    if survey.shuffled is None:
        caption += " Word frequency alone can give a low dimension too: compare with shuffled text."
    return _figure_html(figure, "Figure 4", caption)


def _notes(survey: Survey) -> list[str]:
    """The survey's notes and, if it is known, the method of the space."""
    space = survey._points.space
    if space is None or space.method is None:
        return survey.notes
    return [*survey.notes, f"Method: {repr(space.method)[:LONGEST_METHOD]}"]


def report(survey: Survey, title: str = "a word space") -> str:
    """Make a page of the findings and figures of a survey.

    Parameters
    ----------
    survey : Survey
        From `ri.geometry.survey`.
    title : str, default "a word space"
        What the heading calls the space, after "The geometry of".

    Returns
    -------
    str
        The HTML of a page that needs no other file.

    Examples
    --------
    >>> page = ri.plot.report(ri.geometry.survey(ri.geometry.lumpy(300, 20)), title="some lumps")
    >>> "<h1>The geometry of some lumps</h1>" in page, page.count("<figure>")
    (True, 4)
    """
    heading = html.escape(f"The geometry of {title}")
    findings_table, curve_table = survey.tables()
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{heading}</title><style>{STYLE}</style><h1>{heading}</h1>",
        html_table(*findings_table),
        _densities_figure(survey),
        _angles_figure(survey),
        _structures_figure(survey),
        _dimensions_figure(survey),
        "<h2>Local dimension by radius</h2>",
        html_table(*curve_table),
        *(f"<p>{html.escape(note)}</p>" for note in _notes(survey)),
        "</html>\n",
    ]
    return "\n".join(parts)

"""The geometry of a space as one self-contained page."""

import html

from matplotlib.figure import Figure

from ri import geometry
from ri._support.table import html_table
from ri.geometry import Survey
from ri.plot import curves, maps
from ri.plot.style import blank, rendered

STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1b1b1b; background: #fff; max-width: 60rem;
  margin: 2rem auto; padding: 0 1rem }
h1 { overflow-wrap: anywhere } figure { margin: 2rem 0 } figcaption { color: #444 } svg { width: 100%; height: auto }
table { border-collapse: collapse; display: block; overflow-x: auto; font-variant-numeric: tabular-nums }
th, td { padding: .15rem .7rem; text-align: right; border-bottom: 1px solid #e3e3e3 }
th:first-child, td:first-child { text-align: left }
"""


def _figure(figure: Figure, title: str, caption: str) -> str:
    svg = rendered(figure, "svg").decode()
    return f"<figure>{svg[svg.index('<svg') :]}<figcaption><b>{title}.</b> {caption}</figcaption></figure>"


def _figures(survey: Survey) -> list[str]:
    angles, other = survey.angles, survey.shuffled
    densities, observed, shapes, dimension = blank(10, 3.2), blank(10, 3.6), blank(10, 2.9), blank(10, 3.6)
    own = [angles.global_dimension] if (angles.global_dimension or 0) >= 2 else []
    curves.angle_densities([3, 10, 1000, *filter(None, own)], ax=densities.subplots())
    left, right = observed.subplots(1, 2)
    curves.angle_distribution(angles, other.angles if other else None, ax=left)
    curves.angle_tail(angles, other.angles if other else None, ax=right)

    panels = shapes.subplots(1, 4)
    models = (
        geometry.homogeneous(800, 10),
        geometry.lumpy(800, 10, lumps=9),
        geometry.filamentary(800, 10, filaments=6),
    )
    for panel, points, title in zip(panels, models, ("homogeneous", "lumpy", "filamentary"), strict=False):
        maps.structure(points, title=title, ax=panel)
    if angles.words >= 3:
        maps.structure(survey.points, title="this space", words=800, ax=panels[3])

    left, right = dimension.subplots(1, 2)
    curves.dimension_curve(survey.curve, other.curve if other else None, ax=left)
    if survey.spectrum:
        curves.spectrum(survey.spectrum, ax=right)
    control = "" if other else " Word frequency alone can give a low dimension too: compare with shuffled text."
    return [
        _figure(
            densities,
            "Figure 1",
            "The angle between random directions in d dimensions. The higher d, the nearer all pairs are to a "
            "right angle." + " The last curve has the global dimension of this space." * bool(own),
        ),
        _figure(
            observed,
            "Figure 2",
            "The angles between all pairs of words: the peak (left), and the tail of neighbours on a log scale "
            "(right). The dashed curve is centred on the median.",
        ),
        _figure(
            shapes,
            "Figure 3",
            "Three generated structures, and up to 800 words around one word of this space, each in its "
            "principal plane. The verdict in the table rests on all dimensions, not on this picture.",
        ),
        _figure(
            dimension,
            "Figure 4",
            f"Local dimension by radius with its 95% band (left), and the PCA spectrum (right).{control}",
        ),
    ]


def report(survey: Survey, title: str = "a word space") -> str:
    """The HTML of a page with the findings and figures of `geometry.survey`."""
    heading, (findings, curve) = html.escape(f"The geometry of {title}"), survey.tables()
    space = survey.points.space
    method = [f"Method: {space.method!r:.400}"] if space is not None and space.method else []
    return "\n".join(
        [
            '<!doctype html><html lang="en"><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{heading}</title><style>{STYLE}</style><h1>{heading}</h1>",
            html_table(*findings),
            *_figures(survey),
            "<h2>Local dimension by radius</h2>",
            html_table(*curve),
            *(f"<p>{html.escape(note)}</p>" for note in survey.notes + method),
            "</html>\n",
        ]
    )

"""What all figures share."""

import io
import threading
import warnings
from functools import cache
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
REAL, SHUFFLED, THEORY = COLOURS[0], COLOURS[1], "#555555"
WIDE_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "Noto Sans Devanagari", "Noto Sans Thai", "Arial Unicode MS")

_drawing = threading.Lock()  # matplotlib's settings are global


def axes(ax: Axes | None, xlabel: str = "", ylabel: str = "", size: tuple[float, float] = (6, 3.8)) -> Axes:
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=size, layout="constrained")[1]
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


@cache
def _families() -> list[str]:
    from matplotlib.font_manager import fontManager

    return [name for name in WIDE_FONTS if name in fontManager.get_font_names()]


def word_style() -> dict[str, Any]:
    """For text that comes from a corpus: never TeX, and in any script that the machine has a font for."""
    return {"parse_math": False, "usetex": False, "fontfamily": ["DejaVu Sans", *_families(), "sans-serif"]}


def blank(width: float, height: float) -> Figure:
    return Figure((width, height), layout="constrained")


def rendered(figure: Figure, format: str) -> bytes:
    """In SVG, words stay text, which can be searched and which the viewer's fonts draw."""
    out = io.BytesIO()
    with _drawing, matplotlib.rc_context({"svg.fonttype": "none", "pdf.fonttype": 42}), warnings.catch_warnings():
        if format == "svg":
            warnings.filterwarnings("ignore", "Glyph .* missing")
        metadata = dict.fromkeys(("Creator", "Date", "Format", "Type")) if format == "svg" else None
        figure.savefig(out, format=format, dpi=160, metadata=metadata)
    return out.getvalue()

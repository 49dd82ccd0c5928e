"""What all figures share: colours, fonts, axes, and how they are saved."""

import io
import threading
import warnings
from functools import cache
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
lazy from matplotlib import pyplot
lazy from matplotlib.font_manager import fontManager

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
REAL_COLOUR = COLOURS[0]
SHUFFLED_COLOUR = COLOURS[1]
HIGHLIGHT_COLOUR = COLOURS[1]
DARK_GREY = "#555555"
GREY = "#999999"
LIGHT_GREY = "#bbbbbb"
REAL_LABEL = "observed"
SHUFFLED_LABEL = "shuffled text"

# For scripts that matplotlib's own font lacks.
FALLBACK_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "Noto Sans Devanagari", "Noto Sans Thai", "Arial Unicode MS")
DEFAULT_SIZE = (6, 3.8)  # inches
DOTS_PER_INCH = 160
TRUETYPE = 42  # PostScript's number for that kind of font

_rendering_lock = threading.Lock()  # matplotlib's settings are global


def nth_colour(n: int) -> str:
    return COLOURS[n % len(COLOURS)]


def prepare_axes(ax: Axes | None, xlabel: str = "", ylabel: str = "", size: tuple[float, float] = DEFAULT_SIZE) -> Axes:
    """A user's axes, or new ones on a figure of `size` inches, with labels and half a frame."""
    if ax is None:
        _, ax = pyplot.subplots(figsize=size, layout="constrained")
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


@cache
def _installed_fallback_fonts() -> list[str]:
    installed = fontManager.get_font_names()
    return [name for name in FALLBACK_FONTS if name in installed]


def word_style() -> dict[str, Any]:
    """For text that comes from a corpus: never TeX, and in any script that the machine has a font for."""
    fonts = ["DejaVu Sans", *_installed_fallback_fonts(), "sans-serif"]
    return {"parse_math": False, "usetex": False, "fontfamily": fonts}


def blank_figure(width: float, height: float) -> Figure:
    """A figure of this many inches that pyplot does not know, so that any thread can draw it."""
    return Figure((width, height), layout="constrained")


def rendered(figure: Figure, format: str) -> bytes:
    """A figure as the bytes of a file. In SVG, words stay text, which can be searched."""
    file = io.BytesIO()
    metadata = None
    with (
        _rendering_lock,
        matplotlib.rc_context({"svg.fonttype": "none", "pdf.fonttype": TRUETYPE}),
        warnings.catch_warnings(),
    ):
        if format == "svg":
            warnings.filterwarnings("ignore", "Glyph .* missing")  # the viewer's fonts draw the text
            metadata = {"Creator": None, "Date": None, "Format": None, "Type": None}  # None leaves an entry out
        figure.savefig(file, format=format, dpi=DOTS_PER_INCH, metadata=metadata)
    return file.getvalue()

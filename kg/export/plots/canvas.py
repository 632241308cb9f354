"""A figure that grows downwards, measured in inches. Only this module sets matplotlib up."""

import io
import textwrap
import threading
import unicodedata
import warnings
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from kg.ask.formatting import first_few
from kg.errors import ExportError
from kg.export.latex.escaping import clipped, code_point

if TYPE_CHECKING:
    from matplotlib.axes import Axes

WIDTH = 6.8
INK, MUTED, FAINT = "#1f2933", "#616e7c", "#dfe3e8"
# Blue and orange stay apart for colour-blind readers.
BLUE, PALE_BLUE, ORANGE, GREY = "#1f62a8", "#8fb4d9", "#c9571a", "#9aa5b1"
SMALL = 7.5
# No dates, so that the same graph gives the same bytes.
METADATA: dict[str, dict[str, Any]] = {
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "pdf": {"CreationDate": None},
    "png": {},
}
_STYLE = {
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "font.size": 8.5,
    "text.parse_math": False,
    "text.hinting": "no_hinting",
    "text.color": INK,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": FAINT,
    "grid.linewidth": 0.6,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
    "svg.hashsalt": "kg",
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
}
_DPI = 170
_POINTS = 72
_LONGEST_PARAGRAPH = 700
_NAMED = 6
# Matplotlib's settings and fonts are shared by all threads.
_DRAWING = threading.Lock()


def some(names: Iterable[str]) -> str:
    return first_few([clipped(name, 70) for name in dict.fromkeys(names)], _NAMED, "; ")


class Canvas:
    def __init__(self, file_format: str) -> None:
        from matplotlib.figure import Figure
        from matplotlib.font_manager import findfont, get_font

        # One inch square, so that its coordinates are inches. Saving widens it to what was drawn.
        self.figure = Figure(figsize=(1, 1))
        self._top = 0.0
        self._font = get_font(findfont("DejaVu Sans"))
        self._keeps_text = file_format == "svg"

    def label(self, text: str, longest: int = 44) -> str:
        """On one line. An SVG's viewer brings its own fonts; the other formats have one."""
        shown = (each for each in clipped(text, longest) if unicodedata.category(each)[0] != "C")
        return "".join(
            each if self._keeps_text or self._font.get_char_index(ord(each)) else code_point(each) for each in shown
        )

    def width_of(self, text: str, size: float = 8.5) -> float:
        from matplotlib.font_manager import FontProperties
        from matplotlib.textpath import text_to_path

        return text_to_path.get_text_width_height_descent(text, FontProperties(size=size), False)[0] / _POINTS

    def write(self, text: str, size: float = 8.5, colour: str = INK, *, bold: bool = False) -> None:
        for line in textwrap.wrap(self.label(text, _LONGEST_PARAGRAPH), int(WIDTH * (112 if bold else 130) / size)):
            self._top -= 1.4 * size / _POINTS
            self.figure.text(0, self._top, line, size=size, color=colour, weight="bold" if bold else "normal")

    def skip(self, inches: float) -> None:
        self._top -= inches

    def title(self, text: str) -> None:
        self.write(text, 11.5, bold=True)
        self.skip(0.08)

    def axes(self, height: float, *, left: float, right: float = 0.0, below: float = 0.5) -> "Axes":
        self._top -= height + 0.1
        axes = self.figure.add_axes((left, self._top, max(WIDTH - left - right, 2), height))
        self._top -= below
        return axes

    def footer(self, sources: Iterable[str], notes: Iterable[str]) -> None:
        for line in (*dict.fromkeys(filter(None, notes)), f"Sources: {some(sources)}."):
            self.write(line, 7, MUTED)


def render(draw: Callable[[Canvas], None], file_format: str) -> bytes:
    try:
        import matplotlib.style
    except ImportError as error:
        raise ExportError("Plots need matplotlib: install results-kg with its extra `plots`.") from error
    with _DRAWING, matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        canvas = Canvas(file_format)
        draw(canvas)
        file = io.BytesIO()
        canvas.figure.savefig(
            file, format=file_format, dpi=_DPI, bbox_inches="tight", pad_inches=0.15, metadata=METADATA[file_format]
        )
        return file.getvalue()

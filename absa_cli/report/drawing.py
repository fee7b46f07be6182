"""Figures to PNG, in one style."""

from __future__ import annotations

import io
import warnings

from absa_cli.report.document import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555"]
POSITIVE, NEGATIVE, NEUTRAL = COLOURS[0], COLOURS[1], "#AAAAAA"
_STYLE = {
    "text.parse_math": False,  # a `$` in a label is a dollar sign
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E4E4E4",
    "legend.frameon": False,
}


def short(label: object, most: int = 32) -> str:
    text = " ".join(str(label).split())
    return text if len(text) <= most else text[: most - 1] + "…"


def as_png(figure: Figure) -> bytes:
    import matplotlib
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure as Canvas

    style = {**_STYLE, "axes.prop_cycle": matplotlib.cycler(color=COLOURS)}
    with matplotlib.rc_context(style), warnings.catch_warnings():
        # The tables beside a chart hold the same labels, in the reader's own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        canvas = Canvas(figsize=figure.size, dpi=110, layout="constrained")
        figure.draw(canvas)
        image = io.BytesIO()
        FigureCanvasAgg(canvas).print_png(image, metadata={"Software": None})
    return image.getvalue()

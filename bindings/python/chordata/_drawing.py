"""Pictures in matplotlib. The library lays the graph out, and this redraws its SVG."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from matplotlib import font_manager, pyplot
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import BoxStyle
from matplotlib.path import Path
from matplotlib.text import Text

POINTS_PER_INCH = 72
MAX_INCHES = 16  # of a new figure's longer side

# The library sizes its boxes for Helvetica, and these have the same widths.
HELVETICAS = ("Helvetica", "Arial", "Liberation Sans", "Nimbus Sans")
DEJAVU_SIZE = 0.88  # at which matplotlib's own font is as wide


@functools.cache
def _font() -> tuple[list[str], float]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    found = [name for name in HELVETICAS if name in installed][:1]
    return [*found, "DejaVu Sans"], 1 if found else DEJAVU_SIZE


def _numbers(text: str) -> list[float]:
    return [float(number) for number in re.findall(r"-?[\d.]+", text)]


def _walk(
    parent: ElementTree.Element, inherited: dict[str, str], origin: Any
) -> Iterator[tuple[str, dict[str, str], str, Any]]:
    """Yield each leaf's tag, attributes, text and origin."""
    for element in parent:
        tag, attributes = element.tag.rpartition("}")[2], inherited | element.attrib
        if tag == "g":
            shift = _numbers(attributes.pop("transform", "0 0"))
            yield from _walk(element, attributes, origin + shift)
        else:
            yield tag, attributes, element.text or "", origin


def _line(attributes: dict[str, str], origin: Any) -> Path:
    steps = _numbers(attributes["d"])
    if "h" in attributes["d"]:
        steps = [steps[0], steps[1], steps[0] + steps[2], steps[1]]
    points = np.reshape(steps, (-1, 2)) + origin
    step = Path.CURVE4 if "C" in attributes["d"] else Path.LINETO
    return Path(points, [Path.MOVETO] + [step] * (len(points) - 1))


def _box(attributes: dict[str, str], origin: Any) -> Path:
    x, y, width, height, radius = (float(attributes[key]) for key in "x y width height rx".split())
    return BoxStyle.Round(0, radius)(x + origin[0], y + origin[1], width, height, 1)


class _Scale(Artist):
    """Drawn first, to size type and lines with the axes, so that labels always fit their boxes."""

    def __init__(self) -> None:
        super().__init__()
        self.set_zorder(-np.inf)
        self.set_in_layout(False)
        self.texts: list[tuple[Text, float]] = []
        self.lines: list[tuple[PathCollection, list[float]]] = []

    def draw(self, renderer: RendererBase) -> None:
        assert self.axes
        ends = self.axes.transData.transform([(0, 0), (1, 0)])
        scale = abs(ends[1, 0] - ends[0, 0]) / np.asarray(renderer.points_to_pixels(1)).item()
        for text, size in self.texts:
            text.set_fontsize(max(size * scale, 1))
        for collection, widths in self.lines:
            collection.set_linewidth([width * scale for width in widths])


def draw_svg(svg: str, ax: Axes | None) -> Axes:
    """Draw the paths, boxes and text of one of the library's pictures."""
    root = ElementTree.fromstring(svg)
    left, top, width, height = _numbers(root.attrib["viewBox"])
    if ax is None:
        inches = min(1 / POINTS_PER_INCH, MAX_INCHES / max(width, height))
        ax = pyplot.figure(figsize=(width * inches, height * inches)).add_axes((0, 0, 1, 1))
    leaves = list(_walk(root, {"font-size": root.attrib["font-size"]}, np.zeros(2)))
    scale = _Scale()
    for tag, shape, zorder in (("path", _line, 1), ("rect", _box, 2)):
        found = [(a, origin) for name, a, _, origin in leaves if name == tag and "stroke" in a]
        if not found:
            continue
        widths = [float(a["stroke-width"]) for a, _ in found]
        collection = PathCollection(
            [shape(a, origin) for a, origin in found],
            facecolors=[a["fill"] for a, _ in found] if tag == "rect" else "none",
            edgecolors=[to_rgba(a["stroke"], float(a.get("stroke-opacity", 1))) for a, _ in found],
            linewidths=widths,
            linestyles=[_dashes(a) for a, _ in found],
            capstyle="butt",
            zorder=zorder,
        )
        ax.add_collection(collection, autolim=False)
        scale.lines.append((collection, widths))
    for tag, attributes, words, origin in leaves:
        if tag == "text":
            scale.texts.append(_write(ax, attributes, words, origin))
    ax.add_artist(scale)
    ax.set(xlim=(left, left + width), ylim=(top + height, top), aspect="equal")
    ax.set_axis_off()
    return ax


def _dashes(attributes: dict[str, str]) -> Any:
    if "stroke-dasharray" not in attributes:
        return "solid"
    width = float(attributes["stroke-width"])  # by which matplotlib multiplies them
    return 0, tuple(length / width for length in _numbers(attributes["stroke-dasharray"]))


def _write(ax: Axes, attributes: dict[str, str], words: str, origin: Any) -> tuple[Text, float]:
    families, factor = _font()
    size = factor * float(attributes["font-size"])
    text = ax.text(
        float(attributes["x"]) + origin[0],
        float(attributes["y"]) + origin[1],
        words,
        horizontalalignment="center" if attributes.get("text-anchor") == "middle" else "left",
        color=attributes.get("fill", "black"),
        family=families,
        size=size,
        parse_math=False,  # a name stays text
        usetex=False,
        clip_on=True,
        in_layout=False,
    )
    return text, size


def draw_groups(
    x: pd.Series[Any], y: pd.Series[Any] | None, groups: pd.Series[Any], ax: Axes | None
) -> Axes:
    """Scatter two variables by group, or stack the histograms of one."""
    if ax is None:
        ax = pyplot.subplots()[1]
    numbers = groups.to_numpy(dtype=float, na_value=np.nan)
    members = {f"group {k:.0f}": numbers == k for k in np.unique(numbers[~np.isnan(numbers)])}
    if y is None:
        ax.hist([x[rows] for rows in members.values()], 40, stacked=True, label=list(members))
    else:
        for place, (label, rows) in enumerate(members.items()):
            ax.scatter(x[rows], y[rows], s=16, marker="o^sDv"[place % 5], label=label)
    ax.set_xlabel(str(x.name), parse_math=False)
    ax.set_ylabel("rows" if y is None else str(y.name), parse_math=False)
    ax.legend()
    return ax

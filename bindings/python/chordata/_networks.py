"""The results that have a graph."""

from __future__ import annotations

import base64
import csv
import html
import io
import re
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, Unpack, overload

import numpy as np
import pandas as pd

from ._errors import OptionError
from ._files import FilePath
from ._help import takes
from ._keywords import PictureOptions
from ._model import Model, Predictor
from ._options import options_of
from ._result import Result

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.axes import Axes


class Page(str):
    """The text of an HTML page, which a notebook shows in a frame."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"<an HTML page of {len(self):,} characters>"

    def _repr_html_(self) -> str:
        return f'<iframe srcdoc="{html.escape(self)}" width="100%" height="800"></iframe>'


class NetworkResult(Result):
    """A result that can be drawn. Its pictures take the options that ``plot`` lists."""

    variables: list[Hashable]
    n: float
    edges: pd.DataFrame
    """A row for each edge, with its ends in ``from`` and ``to``."""
    nodes: pd.DataFrame
    """Each variable's centralities, community and predictability, indexed by variable."""
    left_out: pd.DataFrame
    """The columns that are no variables, each with the reason."""

    _kept_outputs = ("plot", "positions")

    def _convert(self, name: str) -> Any:
        value = super()._convert(name)
        if name == "nodes":
            index = pd.Index(value.pop("variable").tolist())
            return value.set_axis(index if index.nlevels > 1 else index.rename("variable"))
        return value

    @takes({key: each for key, each in options_of("learn").items() if each.group == "picture"})
    def plot(self, ax: Axes | None = None, **options: Unpack[PictureOptions]) -> Axes:
        """Draw the graph with matplotlib, as the command draws it.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default a new figure is made, of the picture's own size.

        Returns
        -------
        matplotlib.axes.Axes
        """
        from ._drawing import draw_svg

        return draw_svg(self._render("plot", options, "plot"), ax)

    def to_svg(self, **options: Unpack[PictureOptions]) -> str:
        """Return the picture as SVG."""
        return self._render("plot", options, "to_svg")

    def to_dot(self, **options: Unpack[PictureOptions]) -> str:
        """Return the picture in Graphviz's language, with its positions and legend."""
        return self._render("dot", options, "to_dot")

    def positions(self, **options: Unpack[PictureOptions]) -> pd.DataFrame:
        """Return each variable's ``x`` and ``y`` in the picture, in points."""
        text = self._render("positions", options, "positions")
        rows = list(csv.reader(io.StringIO(text, newline="")))[1:]
        # The library's CSV guards a name that a spreadsheet would run.
        names = [re.sub(r"^'(?='*[-=+@\t\r])", "", row[0]) for row in rows]
        places = [[float(row[1]), float(row[2])] for row in rows]
        return pd.DataFrame(places, self._schema.index(names), ["x", "y"])

    @overload
    def report(self, path: None = None, **options: Unpack[PictureOptions]) -> str: ...

    @overload
    def report(self, path: FilePath, **options: Unpack[PictureOptions]) -> None: ...

    def report(self, path: FilePath | None = None, **options: Unpack[PictureOptions]) -> str | None:
        """Make one HTML page with the network, charts, tables and methods.

        It is written to ``path``. Without one it is returned, and a notebook shows it.
        """
        if path is None:
            return Page(self._render("report", options, "report"))
        self.write("report", path, **options)
        return None

    def _repr_html_(self) -> str:
        # Notebooks strip inline SVG from a file that they do not trust, but keep an image.
        picture = base64.b64encode(self.to_svg().encode()).decode()
        image = f'<img alt="The graph" src="data:image/svg+xml;base64,{picture}">'
        return image + super()._repr_html_()

    def _networkx(self, edges: pd.DataFrame, nodes: pd.DataFrame) -> nx.Graph:
        import networkx as nx

        graph = nx.Graph()
        graph.add_nodes_from(zip(nodes.index, nodes.to_dict("records"), strict=True))
        graph.add_edges_from(
            (row.pop("from"), row.pop("to"), row) for row in edges.to_dict("records")
        )
        return graph


class ModelResult(NetworkResult, Predictor):
    """A result that has a model, and so predicts."""

    score: float
    """In nats; higher is better."""
    adjacency: pd.DataFrame

    _model: Model | None = None

    def to_model(self) -> Model:
        """Return the fitted model alone, which is smaller to keep."""
        if self._model is None:
            self._model = Model(self._render("model", {}), self._schema)
        return self._model

    def _graph_edges(self) -> pd.DataFrame:
        return self.edges

    def to_networkx(self) -> nx.Graph:
        """Return a networkx graph, with the columns of ``edges`` and ``nodes`` as attributes."""
        return self._networkx(self._graph_edges(), self.nodes)


class GraphResult(ModelResult):
    """The outcome of ``learn`` or ``score``: a graph, and the model fitted on it.

    ``edges`` has each edge's ``strength`` and ``support``. ``keys()`` lists all the members,
    which are those of the command's JSON.
    """

    precision: pd.DataFrame
    """The fitted precision matrix, with divisor n. Discrete variables have none."""
    partial_correlations: pd.DataFrame
    model: str
    """The graph in bracket form. ``to_model()`` gives the fitted model."""
    cliques: list[list[Hashable]]
    log_likelihood: float


class SampleResult(ModelResult):
    """The outcome of ``sample``: the posterior distribution of the graph.

    ``edges`` has each pair's ``probability``, and ``adjacency`` has them as a matrix. As a graph,
    the result is the edges whose probability is over a half. It predicts by averaging over graphs.
    """

    graphs: pd.DataFrame
    """The most probable graphs."""
    median_edges: pd.DataFrame
    converged: bool

    def _graph_edges(self) -> pd.DataFrame:
        return self.edges.merge(self.median_edges, on=["from", "to"])


class ComparisonResult(NetworkResult):
    """The outcome of ``compare``. ``edges`` has each edge's ``difference`` and ``p_value``."""

    p_value: float
    """Of the test that the groups have the same network."""
    groups: pd.DataFrame
    group_edges: pd.DataFrame
    group_nodes: pd.DataFrame
    node_tests: pd.DataFrame

    def _convert(self, name: str) -> Any:
        value = super()._convert(name)
        if isinstance(value, pd.DataFrame):
            for column in value.columns.intersection(["group", "highest", "lowest"]):
                value[column] = self._schema.restore(self._settings["by"].texts[0], value[column])
        return value

    def to_networkx(self, group: Hashable) -> nx.Graph:
        """Return one group's graph, with its rows of ``group_edges`` and ``group_nodes``."""
        groups = self.groups["group"].tolist()
        if group not in groups:
            raise OptionError(f"group= takes one of {groups}, not {group!r}")
        edges, nodes = (
            table[table["group"] == group].drop(columns="group")
            for table in (self.group_edges, self.group_nodes)
        )
        # Paths and communities use "weight" unasked, and cannot bear a negative one.
        edges = edges.assign(sign=np.sign(edges["weight"]), weight=edges["weight"].abs())
        return self._networkx(edges, nodes.set_index("variable"))

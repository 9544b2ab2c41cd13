"""The keywords of each function, for type checkers. Written by write_keywords.py: do not edit."""

from typing import Literal, SupportsInt, TypedDict

from numpy.random import Generator, RandomState

from ._options import Edges


class DataOptions(TypedDict, total=False):
    separator: object
    decimal: Literal["point", "comma"] | None
    encoding: object
    no_header: bool | None
    header_rows: SupportsInt | None
    lines: object
    skip_lines: object
    transpose: bool | None
    no_transpose: bool | None
    na: object
    weights: object
    type: object
    levels: object
    columns: object
    exclude: object
    normal_scores: bool | None
    compositional: bool | None
    assume: object
    cost: object
    memory: int | str | None
    seed: SupportsInt | Generator | RandomState | None
    threads: SupportsInt | None


class PictureOptions(TypedDict, total=False):
    groups: object
    labels: object
    layout: Literal["spring", "circle"] | None
    layout_from: object
    strongest: SupportsInt | None
    around: object
    radius: SupportsInt | None
    community: object


class ScoreOptions(DataOptions, total=False):
    streaming: Literal["auto", "on", "off"] | None
    counts: object
    matrix: SupportsInt | None
    missing: Literal["em", "drop", "level"] | None
    bins: SupportsInt | None
    covariates: object
    lags: object
    naive_bayes: object
    triangulate: bool | None
    score: Literal["ebec", "bec", "bic", "ebic", "aic", "bayes", "qnml"] | None
    ess: float | None
    jeffreys: bool | None
    phi: float | None
    edge_prior: float | None
    decomposable: bool | None
    max_clique: SupportsInt | None
    require: Edges | None
    forbid: Edges | None
    groups: object
    labels: object
    layout: Literal["spring", "circle"] | None
    layout_from: object
    strongest: SupportsInt | None
    around: object
    radius: SupportsInt | None
    community: object
    sparse: Literal["auto", "on", "off"] | None


class LearnOptions(DataOptions, total=False):
    streaming: Literal["auto", "on", "off"] | None
    counts: object
    matrix: SupportsInt | None
    missing: Literal["em", "drop", "level"] | None
    bins: SupportsInt | None
    covariates: object
    lags: object
    score: Literal["ebec", "bec", "bic", "ebic", "aic", "bayes", "qnml"] | None
    ess: float | None
    jeffreys: bool | None
    phi: float | None
    edge_prior: float | None
    decomposable: bool | None
    max_clique: SupportsInt | None
    require: Edges | None
    forbid: Edges | None
    factors: object
    strategy: object
    set: object
    start: Edges | None
    top: SupportsInt | None
    chains: SupportsInt | None
    steps: SupportsInt | None
    seconds: float | None
    bootstrap: SupportsInt | None
    subsamples: SupportsInt | None
    checkpoint: object
    checkpoint_every: float | None
    groups: object
    labels: object
    layout: Literal["spring", "circle"] | None
    layout_from: object
    strongest: SupportsInt | None
    around: object
    radius: SupportsInt | None
    community: object
    sparse: Literal["auto", "on", "off"] | None


class SampleOptions(DataOptions, total=False):
    streaming: Literal["auto", "on", "off"] | None
    counts: object
    matrix: SupportsInt | None
    missing: Literal["em", "drop", "level"] | None
    bins: SupportsInt | None
    covariates: object
    lags: object
    score: Literal["ebec", "bec", "bic", "ebic", "aic", "bayes", "qnml"] | None
    ess: float | None
    jeffreys: bool | None
    phi: float | None
    edge_prior: float | None
    decomposable: bool | None
    max_clique: SupportsInt | None
    require: Edges | None
    forbid: Edges | None
    top: SupportsInt | None
    chains: SupportsInt | None
    steps: SupportsInt | None
    seconds: float | None
    method: Literal["auto", "exact", "chain"] | None
    keep: SupportsInt | None
    checkpoint: object
    checkpoint_every: float | None
    groups: object
    labels: object
    layout: Literal["spring", "circle"] | None
    layout_from: object
    strongest: SupportsInt | None
    around: object
    radius: SupportsInt | None
    community: object
    sparse: Literal["auto", "on", "off"] | None


class CompareOptions(DataOptions, total=False):
    missing: Literal["em", "drop", "level"] | None
    bins: SupportsInt | None
    paired: object
    permutations: SupportsInt | None
    covariates: object
    lags: object
    score: Literal["ebec", "bec", "bic", "ebic", "aic", "bayes", "qnml"] | None
    ess: float | None
    jeffreys: bool | None
    phi: float | None
    edge_prior: float | None
    decomposable: bool | None
    max_clique: SupportsInt | None
    require: Edges | None
    forbid: Edges | None
    strategy: object
    set: object
    chains: SupportsInt | None
    steps: SupportsInt | None
    seconds: float | None
    groups: object
    labels: object
    layout: Literal["spring", "circle"] | None
    layout_from: object
    strongest: SupportsInt | None
    around: object
    radius: SupportsInt | None
    community: object


class RegressOptions(DataOptions, total=False):
    streaming: Literal["auto", "on", "off"] | None
    counts: object
    matrix: SupportsInt | None
    missing: Literal["drop", "level"] | None
    max_predictors: SupportsInt | None
    covariates: object
    score: Literal["ebec", "bec", "bic", "ebic", "aic"] | None
    top: SupportsInt | None
    chains: SupportsInt | None
    steps: SupportsInt | None
    seconds: float | None


class ClusterOptions(DataOptions, total=False):
    counts: object
    missing: Literal["drop", "level"] | None
    chains: SupportsInt | None
    steps: SupportsInt | None
    seconds: float | None
    min_groups: SupportsInt | None
    max_groups: SupportsInt | None


class CrossValidateOptions(DataOptions, total=False):
    counts: object
    matrix: SupportsInt | None
    missing: Literal["em", "drop", "level"] | None
    bins: SupportsInt | None
    folds: SupportsInt | None
    scores: object
    score: Literal["ebec", "bec", "bic", "ebic", "aic", "bayes", "qnml"] | None
    ess: float | None
    jeffreys: bool | None
    phi: float | None
    edge_prior: float | None
    decomposable: bool | None
    max_clique: SupportsInt | None
    require: Edges | None
    forbid: Edges | None
    factors: object
    strategy: object
    set: object
    top: SupportsInt | None
    chains: SupportsInt | None
    steps: SupportsInt | None
    seconds: float | None
    bootstrap: SupportsInt | None
    target: object


class SimulateModelOptions(TypedDict, total=False):
    ess: float | None
    predictive: Literal["half", "map", "evu", "evj", "bdeu", "evidence"] | None
    memory: int | str | None
    seed: SupportsInt | Generator | RandomState | None
    threads: SupportsInt | None


class SimulateOptions(SimulateModelOptions, total=False):
    levels: object
    rows: SupportsInt | None
    variables: SupportsInt | None
    shape: Literal["chordal", "cycle", "grid", "random", "cluster", "scale-free", "lattice"] | None
    clique_size: SupportsInt | None
    degree: float | None
    effect: float | None
    wishart: bool | None


class PredictOptions(SimulateModelOptions, total=False):
    separator: object
    decimal: Literal["point", "comma"] | None
    encoding: object
    no_header: bool | None
    header_rows: SupportsInt | None
    lines: object
    skip_lines: object
    transpose: bool | None
    no_transpose: bool | None
    na: object
    counts: object
    weights: object
    exclude: object
    predictions: object
    filled: object
    gaps: object


class QueryOptions(TypedDict, total=False):
    ess: float | None
    predictive: Literal["half", "map", "evu", "evj", "bdeu", "evidence"] | None
    memory: int | str | None
    seed: SupportsInt | Generator | RandomState | None
    threads: SupportsInt | None

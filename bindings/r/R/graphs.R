# The many ways in which R holds a graph, a grouping of variables or a layout.

# A list of the names `from` and `to`.
as_edges <- function(x, variables, what) {
  ends <- if (inherits(x, "chordata_network")) {
    network_edges(x)[c("from", "to")]
  } else if (inherits(x, "igraph")) {
    igraph_edges(x, variables, what)
  } else if (inherits(x, "formula")) {
    clique_edges(formula_cliques(x, what))
  } else if (length(dim(x)) == 2L) {
    table_edges(x, variables, what)
  } else if (is.list(x) && all(vapply(x, is.character, NA))) {
    clique_edges(x)
  } else if (is.character(x)) {
    clique_edges(list(x))
  } else {
    fail(
      "option", "%s takes pairs of names, an adjacency matrix, a formula, a graph or a result", what
    )
  }
  if (anyNA(ends[[1L]]) || anyNA(ends[[2L]])) {
    fail("option", "%s has an edge with a missing name", what)
  }
  list(from = as_text(ends[[1L]], what), to = as_text(ends[[2L]], what))
}

clique_edges <- function(cliques) {
  pairs <- lapply(cliques[lengths(cliques) > 1L], utils::combn, 2L)
  pairs <- matrix(as.character(unlist(pairs)), nrow = 2L)
  list(pairs[1L, ], pairs[2L, ])
}

# As in loglm(): ~ a * b * c + c:d has the cliques abc and cd.
formula_cliques <- function(formula, what) {
  cliques_of <- function(term) {
    if (is.name(term)) {
      return(list(as.character(term)))
    }
    operator <- if (is.call(term)) as.character(term[[1L]])[1L] else ""
    if (operator == "+") {
      return(unlist(lapply(as.list(term)[-1L], cliques_of), recursive = FALSE))
    }
    if (!all(all.names(term) %in% c(all.vars(term), "*", ":")) || !is.call(term)) {
      fail("option", "%s takes a formula of names, such as ~ a * b * c + c * d", what)
    }
    list(all.vars(term))
  }
  if (length(formula) != 2L) {
    fail("option", "%s takes a formula with no left side, such as ~ a * b * c + c * d", what)
  }
  cliques_of(formula[[2L]])
}

igraph_edges <- function(graph, variables, what) {
  need_package("igraph", what)
  names <- names_or_columns(igraph::V(graph)$name, igraph::vcount(graph), variables, what)
  ends <- igraph::as_edgelist(graph, names = FALSE)
  list(names[ends[, 1L]], names[ends[, 2L]])
}

table_edges <- function(x, variables, what) {
  if (all(c("from", "to") %in% colnames(x))) {
    x <- as.data.frame(x)
    return(list(x[["from"]], x[["to"]]))
  }
  cells <- as.matrix(x)
  if (is.character(cells) && ncol(cells) == 2L || identical(dim(cells), c(0L, 2L))) {
    return(as.list(as.data.frame(x)))
  }
  if (is.character(cells) || nrow(cells) != ncol(cells)) {
    fail("option", "%s must have two columns of names, or be a square adjacency matrix", what)
  }
  if (anyNA(cells[row(cells) != col(cells)])) {
    fail("option", "the adjacency matrix in %s has missing values", what)
  }
  names <- names_or_columns(square_names(cells, what), ncol(cells), variables, what)
  ends <- which((cells != 0 | t(cells != 0)) & upper.tri(cells), arr.ind = TRUE)
  list(names[ends[, 1L]], names[ends[, 2L]])
}

square_names <- function(x, what) {
  rows <- rownames(x)
  columns <- colnames(x)
  # read.csv() mends the names of columns, but not those of rows.
  if (!is.null(rows) && !is.null(columns) && !identical(make.names(rows), make.names(columns))) {
    fail("data", "the rows and columns of %s must have the same names, in the same order", what)
  }
  if (is.null(rows)) columns else rows
}

# What has no names of its own stands for the data's columns, in their order.
names_or_columns <- function(names, count, variables, what) {
  if (is.null(names) && count != length(variables)) {
    fail("option", "%s needs the names of its variables, or one entry for each column", what)
  }
  as_text(if (is.null(names)) variables else names, what)
}

# A group or a label for each variable, as a named character vector.
as_entries <- function(x, variables, what) {
  if (is.data.frame(x) && ncol(x) == 2L) {
    x <- stats::setNames(x[[2L]], x[[1L]])
  } else if (is.list(x) && !is.data.frame(x) && !is.null(names(x))) { # as qgraph takes groups
    members <- lapply(x, function(m) if (is.numeric(m)) as.character(variables)[m] else m)
    x <- stats::setNames(rep(names(x), lengths(members)), unlist(lapply(members, as.character)))
  }
  if (!is.atomic(x) || anyNA(names(x))) {
    fail("option", "%s takes a vector named by variable, a list of groups, or two columns", what)
  }
  names <- names_or_columns(names(x), length(x), variables, what)
  stats::setNames(as_text(x, what), names)[!is.na(x)]
}

# A matrix of x and y, with a named row for each variable.
as_layout <- function(x, variables, what) {
  if (inherits(x, "chordata_network")) {
    return(network_layout(x))
  }
  if (is.data.frame(x) && all(c("variable", "x", "y") %in% names(x))) {
    x <- matrix(c(x$x, x$y), ncol = 2L, dimnames = list(x$variable, NULL))
  }
  x <- if (is.data.frame(x)) as.matrix(x) else x
  if (!is.numeric(x) || !identical(ncol(x), 2L) || !all(is.finite(x))) {
    fail("option", "%s takes a result, or a matrix of x and y with a row for each variable", what)
  }
  names <- names_or_columns(rownames(x), nrow(x), variables, what)
  matrix(as.double(x), ncol = 2L, dimnames = list(names, c("x", "y")))
}

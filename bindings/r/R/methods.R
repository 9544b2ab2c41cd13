# Methods for the generics of base R and igraph.

print.chordata <- function(x, ...) {
  cat(output_text(x, "summary"))
  invisible(x)
}

summary.chordata <- function(object, ...) {
  nodes <- object[["nodes"]]
  shown <- c("variable", "degree", "strength", "betweenness", "community", "predictability")
  structure(
    list(
      text = output_text(object, "summary"), nodes = nodes[intersect(shown, names(nodes))],
      notes = object$notes
    ),
    class = "summary.chordata"
  )
}

print.summary.chordata <- function(x, digits = 3L, ...) {
  cat(x$text)
  if (!is.null(x$nodes)) {
    cat("\n")
    print(x$nodes, digits = digits, row.names = FALSE, ...)
  }
  if (nrow(x$notes) > 0L) {
    kinds <- ifelse(x$notes$is_warning, "Warning:", "Note:")
    writeLines(c("", strwrap(paste(kinds, x$notes$text), exdent = 2L)))
  }
  invisible(x)
}

nobs.chordata <- function(object, ...) {
  if (is.null(object[["n"]])) {
    fail("option", "an object of class %s has no observations", quoted(class(object)[1L]))
  }
  object[["n"]]
}

logLik.chordata <- function(object, ...) {
  if (is.null(object[["log_likelihood"]])) {
    fail("option", "only a result of learn() or score_graph() has a log-likelihood")
  }
  structure(
    object[["log_likelihood"]],
    df = object[["parameters"]], nobs = object[["n"]], class = "logLik"
  )
}

# ---- Networks ----

# The rows of the one graph that stands for a result: for a sample, the edges that are more probable
# than not.
network_edges <- function(x, group = NULL) {
  if (inherits(x, "chordata_compare")) {
    if (length(group) != 1L || !as.character(group) %in% x$groups$group) {
      fail("option", "a comparison has a graph for each group=: %s", quoted(x$groups$group))
    }
    return(x$group_edges[x$group_edges$group == as.character(group), -1L])
  }
  if (!is.null(group)) {
    fail("option", "group= is for a result of compare_groups()")
  }
  if (inherits(x, "chordata_sample")) x$edges[x$edges$probability > 0.5, ] else x$edges
}

# From -1 to 1. A simulation's edges have no weights, and count as 1.
signed_weights <- function(edges) {
  if (is.null(edges[["weight"]])) {
    return(rep(1, nrow(edges)))
  }
  is_negative <- edges$weight < 0 | edges$strength < 0
  if (!is.null(edges[["sign"]])) {
    is_negative <- is_negative | edges$sign %in% -1L
  }
  abs(edges$weight) * (1 - 2 * is_negative)
}

coef.chordata_network <- function(object, group = NULL, ...) {
  edges <- network_edges(object, group)
  stats::setNames(signed_weights(edges), sprintf("%s--%s", edges$from, edges$to))
}

as.matrix.chordata_network <- function(x, group = NULL, ...) {
  edges <- network_edges(x, group)
  names <- x$variables
  weights <- matrix(0, length(names), length(names), dimnames = list(names, names))
  ends <- cbind(match(edges$from, names), match(edges$to, names))
  weights[rbind(ends, ends[, 2:1, drop = FALSE])] <- signed_weights(edges)
  weights
}

# igraph's paths and communities use the attribute `weight` unasked, and need it to be positive.
as.igraph.chordata_network <- function(x, group = NULL, ...) { # nolint: object_name_linter.
  edges <- network_edges(x, group)
  if (!is.null(edges[["weight"]])) {
    edges$signed_weight <- signed_weights(edges)
    edges$weight <- abs(edges$weight)
  }
  nodes <- if (!is.null(group)) {
    x$group_nodes[x$group_nodes$group == as.character(group), -1L]
  } else if (!is.null(x[["nodes"]])) {
    x$nodes
  } else {
    data.frame(variable = x$variables)
  }
  # By number, since graph_from_data_frame() would mistake a variable called "NA".
  graph <- igraph::make_empty_graph(nrow(nodes), directed = FALSE)
  igraph::vertex_attr(graph) <- c(list(name = nodes$variable), as.list(nodes[-1L]))
  ends <- rbind(match(edges$from, nodes$variable), match(edges$to, nodes$variable))
  igraph::add_edges(graph, ends, attr = as.list(edges[-(1:2)]))
}

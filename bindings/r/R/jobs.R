# One function for each of the library's jobs.

learn <- function(data, ..., n = NULL, seed = NULL, progress = interactive()) {
  run_on_data("learn", data, list(..., n = n, seed = seed), progress, match.call())
}

score_graph <- function(data, graph = NULL, ..., n = NULL, progress = interactive()) {
  options <- list(graph = graph, ..., n = n)
  run_on_data("score", data, options, progress, match.call(), defaults = NULL)
}

sample_graphs <- function(data, ..., n = NULL, seed = NULL, progress = interactive()) {
  run_on_data("sample", data, list(..., n = n, seed = seed), progress, match.call())
}

compare_groups <- function(data, by, ..., seed = NULL, progress = interactive()) {
  run_on_data("compare", data, list(by = by, ..., seed = seed), progress, match.call())
}

cross_validate <- function(data, ..., seed = NULL, progress = interactive()) {
  run_on_data("cross-validate", data, list(..., seed = seed), progress, match.call())
}

cluster_rows <- function(data, ..., seed = NULL, progress = interactive()) {
  run_on_data("cluster", data, list(..., seed = seed), progress, match.call())
}

regress <- function(data, response, ..., n = NULL, seed = NULL, progress = interactive()) {
  if (inherits(data, "formula")) {
    fail("option", "the data come first, as in regress(cement, y ~ .)")
  }
  options <- list(response = response, ..., n = n, seed = seed)
  if (inherits(response, "formula")) {
    options <- formula_options(response, as_input(data, options)$variables, options)
  }
  run_on_data("regress", data, options, progress, match.call())
}

simulate_data <- function(..., seed = NULL, progress = interactive()) {
  options <- with_defaults(list(..., seed = seed), "seed")
  result <- run_job("simulate", options, progress)
  result$call <- match.call()
  class(result) <- c("chordata_simulate", "chordata_network", "chordata")
  result
}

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

# Of y ~ a + b, y ~ . - a or cbind(y, z) ~ .; NULL for a formula that is not so plain.
formula_responses <- function(formula) {
  left <- if (length(formula) == 3L) formula[[2L]]
  left <- if (is.call(left) && identical(left[[1L]], quote(cbind))) as.list(left)[-1L] else c(left)
  right <- formula[[length(formula)]]
  is_plain <- length(left) > 0L && all(vapply(left, is.name, NA)) &&
    all(all.names(right) %in% c(all.vars(right), "+", "-", "("))
  if (is_plain) vapply(left, as.character, "")
}

formula_options <- function(formula, variables, options) {
  responses <- formula_responses(formula)
  if (is.null(responses) || is.null(variables) || !is.null(options[["columns"]])) {
    fail("option", paste(
      "a formula in response= joins plain names of the data's columns with + and -, as in",
      "y ~ a + b or cbind(y, z) ~ . - a, and does not go with columns= or a file"
    ))
  }
  unknown <- setdiff(all.vars(formula), c(variables, "."))
  if (length(unknown) > 0L) {
    fail("option", "response= names %s, which is not a column", quoted(unknown[1L]))
  }
  frame <- list2DF(stats::setNames(rep(list(0), length(variables)), variables))
  terms <- stats::terms(formula, data = frame)
  if (attr(terms, "intercept") == 0L) {
    fail("option", "the formula in response= cannot leave out the intercept")
  }
  predictors <- vapply(lapply(attr(terms, "term.labels"), str2lang), as.character, "")
  options$response <- responses
  options$columns <- unique(c(responses, predictors, options[["covariates"]]))
  options
}

simulate_data <- function(..., seed = NULL, progress = interactive()) {
  options <- with_defaults(list(..., seed = seed), "seed")
  result <- run_job("simulate", options, progress)
  result$call <- match.call()
  class(result) <- c("chordata_simulate", "chordata_network", "chordata")
  result
}

bootnet_estimator <- function(data, ..., verbose = TRUE) {
  # A resample repeats rows, which the checks can take for clusters or for codes. bootnet would draw
  # another in its place, and so bias the intervals.
  learn_resample <- function(..., assume = NULL) {
    assume <- c("independent", "absolute", "measured")
    suppressMessages(learn(data, ..., assume = assume, progress = FALSE))
  }
  weights <- as.matrix(if (verbose) learn(data, ..., progress = FALSE) else learn_resample(...))
  # bootnet wants the same variables from every resample, even if one of them is constant there.
  names <- names(flat_columns(data, "data="))
  all <- matrix(0, length(names), length(names), dimnames = list(names, names))
  all[rownames(weights), colnames(weights)] <- weights
  all
}

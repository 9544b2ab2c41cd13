# What a fitted model can do. Each call opens it from its text, which a saved result still has.

run_on_model <- function(job, object, options, progress = FALSE, rows = NULL) {
  text <- output_text(object, "model")
  run_job(job, options, progress, function(session, meter) {
    .Call(C_input_model, session, text)
    if (!is.null(rows$columns)) {
      .Call(C_input_table, session, rows$columns, "newdata")
    }
    rows$path
  })
}

trained_columns <- function(object) {
  attr(object, "state")$columns
}

# The input for new rows, with their columns as the library takes them.
new_rows <- function(object, newdata, options) {
  if (missing(newdata)) {
    fail("option", "newdata= is needed, since a model does not keep its rows")
  }
  if (!is.data.frame(newdata) && !is.matrix(newdata) || is.table(newdata)) {
    fail("data", "newdata= must be a data frame or a matrix")
  }
  rows <- rows_input(flat_columns(newdata, "newdata="), options)
  rows$columns <- plain_columns(rows$columns, rows$options, trained_columns(object))
  rows
}

predict.chordata_model <- function(object, newdata, target = NULL,
                                   type = c("response", "prob", "log_likelihood", "result"), ...,
                                   progress = interactive()) {
  type <- match.arg(type)
  rows <- new_rows(object, newdata, list(...))
  run <- function(target) {
    run_on_model("predict", object, c(rows$options, list(target = target)), progress, rows)
  }
  if (type == "response" && length(target) != 1L) {
    return(predict_each(object, run, target, newdata))
  }
  result <- run(target)
  switch(type,
    response = stats::setNames(predicted_values(object, result, target), rownames(newdata)),
    prob = predicted_probabilities(result, rownames(newdata)),
    log_likelihood = stats::setNames(result$predictions$log_likelihood, rownames(newdata)),
    result = result
  )
}

# Every target gives the same notes about the rows, and once is enough.
predict_each <- function(object, run, targets, newdata) {
  said <- character()
  once <- function(restart) {
    function(condition) {
      if (conditionMessage(condition) %in% said) invokeRestart(restart)
      said <<- c(said, conditionMessage(condition))
    }
  }
  predict_all <- function() {
    targets <- if (is.null(targets)) run(NULL)$variables else as.character(targets)
    sapply(targets, function(name) predicted_values(object, run(name), name), simplify = FALSE)
  }
  values <- withCallingHandlers(
    predict_all(),
    chordata_note = once("muffleMessage"), chordata_warning = once("muffleWarning")
  )
  frame <- list2DF(values)
  if (is.data.frame(newdata)) structure(frame, row.names = attr(newdata, "row.names")) else frame
}

predicted_values <- function(object, result, target) {
  values <- result$predictions$prediction
  trained <- trained_columns(object)[[target]]
  if (is.character(values) && (is.null(trained) || is.character(trained))) {
    return(factor(values, colnames(predicted_probabilities(result, NULL))))
  }
  like_column(values, trained)
}

predicted_probabilities <- function(result, row_names) {
  columns <- result$predictions[startsWith(names(result$predictions), "p_")]
  if (length(columns) == 0L) {
    fail("option", "type=\"prob\" needs a target= that has levels")
  }
  matrix(
    as.double(unlist(columns, use.names = FALSE)),
    ncol = length(columns), dimnames = list(row_names, substring(names(columns), 3L))
  )
}

impute <- function(object, newdata, ..., progress = interactive()) {
  rows <- new_rows(object, newdata, list(...))
  result <- run_on_model("predict", object, rows$options, progress, rows)
  filled <- result$filled
  frame <- if (is.data.frame(newdata)) newdata else list2DF(flat_columns(newdata, "newdata="))
  for (name in intersect(result$variables, names(filled))) {
    at <- match(name, as_utf8(names(frame), "newdata="))
    if (is.na(at) && name %in% names(rows$columns)) {
      fail("data", "%s is part of a matrix column of newdata=; make it a column", quoted(name))
    }
    frame[[if (is.na(at)) name else at]] <- filled_column(
      if (!is.na(at)) frame[[at]], rows$columns[[name]], filled[[name]],
      trained_columns(object)[[name]]
    )
  }
  if (is.data.frame(newdata)) frame else `rownames<-`(as.matrix(frame), rownames(newdata))
}

# A column that has nothing to fill stays as it is, and another keeps its class if it can.
filled_column <- function(given, taken, filled, trained) {
  if (!is.null(taken) && identical(as.character(taken), as.character(filled))) {
    return(given)
  }
  if (is.factor(given)) {
    return(like_column(as_text(filled, "newdata="), given[0L, drop = FALSE]))
  }
  like_column(filled, if (is.character(given) || is.numeric(filled)) taken else trained)
}

query <- function(object, variables, given = NULL, ...) {
  run_on_model("query", object, list(query = variables, given = given, ...))
}

simulate.chordata_model <- function(object, nsim = 1, seed = NULL, ...) {
  if (!is.numeric(nsim) || length(nsim) != 1L || !isTRUE(nsim >= 1 && nsim == round(nsim))) {
    fail("option", "nsim= must be the number of rows to draw, 1 or more")
  }
  if ("rows" %in% ...names()) {
    fail("option", "give the number of rows as nsim=")
  }
  options <- with_defaults(list(rows = nsim, ..., seed = seed), "seed")
  rows <- run_on_model("simulate-model", object, options)$data
  trained <- trained_columns(object)
  rows[] <- lapply(names(rows), function(name) like_column(rows[[name]], trained[[name]]))
  structure(rows, seed = options$seed)
}

read_model <- function(file) {
  session <- .Call(C_session_open)
  on.exit(.Call(C_session_close, session))
  text <- .Call(C_input_model_file, session, as_path(file, "file="))
  state <- list2env(list(model = c(text, NA, NA)), parent = emptyenv())
  structure(list(file = file), state = state, class = c("chordata_saved_model", "chordata_model"))
}

print.chordata_saved_model <- function(x, ...) {
  cat("A chordata model, read from ", x$file, "\n", sep = "")
  invisible(x)
}

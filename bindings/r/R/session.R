# Running one job in the library, and making an R object of its result.

# Rendered when first read, and saved with the result; see src/outputs.c.
kept_outputs <- c("summary", "model", "dot", "tree-dot", "positions", "report")

# Past this many variables a matrix is sparse, unless sparse= says otherwise; as with the command.
max_dense_variables <- 2000

# `prepare` is given the session and the callback, and adds what the job runs on.
run_job <- function(job, options, progress, prepare = NULL, variables = NULL) {
  session <- .Call(C_session_open)
  meter <- progress_meter(progress)
  is_kept <- FALSE
  on.exit({
    if (!is_kept) .Call(C_session_close, session)
    meter$clear()
  })
  set_options(session, job, options, variables)
  path <- if (!is.null(prepare)) prepare(session, meter$update)
  withCallingHandlers(
    .Call(C_session_run, session, job, path, meter$update),
    condition = function(condition) meter$clear()
  )
  result <- result_members(session, options[["sparse"]])
  if (startsWith(job, "simulate")) {
    result$data <- .Call(C_members_draw_rows, session, meter$update)
  }
  outputs <- .Call(C_outputs_defer, session, intersect(kept_outputs, .Call(C_outputs_of_job, job)))
  # In an environment, so that str() and the like do not render them.
  attr(result, "state") <- list2env(outputs, parent = emptyenv())
  class(result) <- c(paste0("chordata_", chartr("-", "_", job)), "chordata")
  is_kept <- TRUE
  result
}

result_members <- function(session, sparse) {
  sparse <- toString(sparse)
  max_dense <- switch(sparse, "TRUE" = , on = 0, "FALSE" = , off = Inf, max_dense_variables)
  members <- .Call(C_members_of_result, session, max_dense)
  for (name in names(members)[vapply(members, inherits, NA, "chordata_entries")]) {
    entries <- members[[name]]
    members[[name]] <- sparse_matrix(
      as.integer(entries$row), as.integer(entries$column), entries$value, levels(entries$row)
    )
  }
  names(members$options) <- chartr("-", "_", names(members$options))
  members
}

sparse_matrix <- function(rows, columns, values, names) {
  Matrix::sparseMatrix(
    pmin(rows, columns), pmax(rows, columns),
    x = values, dims = rep(length(names), 2L), dimnames = list(names, names), symmetric = TRUE
  )
}

# Runs a job on data, for the exported function whose matched call is `call`.
run_on_data <- function(job, data, options, progress, call, defaults = c("seed", "threads")) {
  input <- as_input(data, options)
  options <- with_defaults(input$options, defaults)
  columns <- if (!is.null(input$columns)) plain_columns(input$columns, options)
  result <- run_job(job, options, progress, variables = input$variables, function(session, meter) {
    if (!is.null(input$covariance)) {
      .Call(C_input_covariance, session, input$covariance, input$variables, input$n, meter)
    } else if (!is.null(columns)) {
      .Call(C_input_table, session, columns, source_name(call$data))
      .Call(C_input_data, session, NULL, meter)
    } else {
      read_file(session, job, input$path, options, meter)
    }
    NULL
  })
  note_unordered_spss(input$columns, columns, result, options[["type"]])
  state <- attr(result, "state")
  state$columns <- if (!is.null(columns)) empty_columns(input$columns, columns)
  if (!is.null(options[["groups"]]) && !is_path(options[["groups"]])) {
    state$groups <- as_entries(options[["groups"]], input$variables, "groups=")
  }
  if (!is.language(call$data) && !is_string(call$data)) { # do.call() puts the rows themselves there
    call$data <- quote(data)
  }
  result$call <- call
  class(result) <- c(
    class(result)[1L], if (exists("dot", state)) "chordata_network",
    if (exists("model", state)) "chordata_model", "chordata"
  )
  result
}

# A job that does not take streaming= needs the rows.
read_file <- function(session, job, path, options, meter) {
  takes_streaming <- "streaming" %in% .Call(C_options_describe, job)$name
  if (!takes_streaming && is.null(options[["matrix"]])) {
    .Call(C_options_set, session, "streaming", "off")
  }
  .Call(C_input_data, session, path, meter)
  if (!takes_streaming) {
    .Call(C_options_set, session, "streaming", NULL)
  }
}

# Only for a job that uses them, since the library remarks on an option that has no effect.
with_defaults <- function(options, names) {
  if ("seed" %in% names && is.null(options[["seed"]])) {
    options[["seed"]] <- default_seed()
  }
  if ("threads" %in% names && is.null(options[["threads"]])) {
    options[["threads"]] <- default_threads()
  }
  options
}

# What messages and summaries call the data. A pipe's dot and a wrapper's ..1 would say nothing.
source_name <- function(expression) {
  is_telling <- is.name(expression) && !grepl("^[.]+[0-9]*$", as.character(expression))
  if (is_telling) as_utf8(as.character(expression), "data=") else "the data"
}

output_text <- function(x, name, what = name) {
  parts <- attr(x, "state")[[name]]
  if (is.null(parts)) {
    fail("option", "an object of class %s has no %s", quoted(class(x)[1L]), what)
  }
  if (!is.na(parts[[2L]])) {
    fail("option", "%s", parts[[2L]])
  }
  if (!is.na(parts[[3L]])) {
    note("%s", parts[[3L]])
  }
  parts[[1L]]
}

# `update` is the library's callback, or NULL; `clear` erases what it has shown.
progress_meter <- function(progress, delay = 1) {
  if (is.function(progress) || isFALSE(progress)) {
    return(list(update = if (is.function(progress)) progress, clear = function() NULL))
  }
  if (!isTRUE(progress)) {
    fail("option", "progress= must be TRUE, FALSE or a function")
  }
  began <- proc.time()[["elapsed"]]
  width <- 0L
  show <- function(line) {
    cat("\r", line, strrep(" ", max(0L, width - nchar(line))), "\r", sep = "", file = stderr())
    utils::flush.console()
    width <<- nchar(line)
  }
  update <- function(stage, done, best_score) {
    seconds <- proc.time()[["elapsed"]] - began
    if (seconds >= delay) {
      show(toString(c(
        stage, if (!is.na(done)) sprintf("%.0f%%", 100 * done), sprintf("%.0f s", seconds),
        if (!is.na(best_score)) sprintf("best score %.2f", best_score)
      )))
    }
  }
  list(update = update, clear = function() if (width > 0L) show(""))
}

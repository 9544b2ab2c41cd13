# Jobs draw their default seeds from this.
set.seed(1)

# The command and its example files are there only in the project's own checks.
example_file <- function(name) {
  testthat::skip_if(Sys.getenv("CHORDATA_EXAMPLES") == "", "CHORDATA_EXAMPLES is not set")
  file.path(Sys.getenv("CHORDATA_EXAMPLES"), name)
}

command <- function(...) {
  testthat::skip_if(Sys.getenv("CHORDATA_COMMAND") == "", "CHORDATA_COMMAND is not set")
  lines <- system2(Sys.getenv("CHORDATA_COMMAND"), shQuote(c(...)), stdout = TRUE, stderr = FALSE)
  stopifnot(is.null(attr(lines, "status")))
  lines
}

command_json <- function(...) {
  testthat::skip_if_not_installed("jsonlite")
  jsonlite::fromJSON(command(..., "--json"), simplifyMatrix = FALSE)
}

as_file <- function(frame) {
  path <- tempfile(fileext = ".csv")
  utils::write.csv(frame, path, row.names = FALSE)
  path
}

# Every member of the command's JSON, but for times and how the data and options were given.
expect_as_command <- function(result, json) {
  flat <- function(x) {
    x <- unlist(lapply(x, function(cell) if (is.matrix(cell)) t(cell) else cell), use.names = FALSE)
    if (all(is.na(x))) NULL else x
  }
  for (name in setdiff(names(json), c("data", "options", "search_seconds", "trace"))) {
    theirs <- if (is.data.frame(json[[name]])) json[[name]] else list(json[[name]])
    ours <- if (is.data.frame(json[[name]])) result[[name]][names(theirs)] else list(result[[name]])
    testthat::expect_equal(lapply(ours, flat), lapply(theirs, flat), tolerance = 1e-9, label = name)
  }
}

quietly <- function(code) {
  suppressMessages(code, classes = "chordata_note")
}

types_of <- function(fit) {
  stats::setNames(fit$types, fit$variables)
}

expect_same_fit <- function(one, other, ...) {
  parts <- c("variables", "types", "n", "score", "edges")
  testthat::expect_equal(
    quietly(learn(one, seed = 1, ...))[parts], quietly(learn(other, seed = 1))[parts]
  )
}

# The marks, with one more column.
marks_with <- function(extra) {
  frame <- chordata::marks
  frame$extra <- extra
  frame
}

grade <- cut(chordata::marks$algebra + 9 * sin(1:88), c(0, 45, 56, 100), c("c", "b", "a"))

butterfly <- data.frame(
  from = c("mechanics", "mechanics", "vectors", "algebra", "algebra", "analysis"),
  to = c("vectors", "algebra", "algebra", "analysis", "statistics", "statistics")
)

pairs_of <- function(edges) {
  sort(paste(pmin(edges$from, edges$to), pmax(edges$from, edges$to)))
}

# Runs code in a new R process, and gives its value.
in_new_process <- function(code, ..., environment = character()) {
  files <- tempfile(c("script", "value"))
  code <- do.call(substitute, list(substitute(code), list(...)))
  script <- bquote({
    .libPaths(.(.libPaths()))
    library(chordata)
    saveRDS(.(code), .(files[2L]))
  })
  writeLines(deparse(script), files[1L])
  system2(file.path(R.home("bin"), "Rscript"), files[1L], env = c("R_TESTS=", environment))
  readRDS(files[2L])
}

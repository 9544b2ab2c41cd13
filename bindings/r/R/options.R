# From R's arguments to the library's options. Their names and kinds all come from the library.

job_options <- function(job = "learn") {
  jobs <- c(
    score_graph = "score", sample_graphs = "sample", compare_groups = "compare",
    cluster_rows = "cluster", cross_validate = "cross-validate", simulate_data = "simulate",
    simulate = "simulate-model", impute = "predict"
  )
  if (!is_string(job)) {
    fail("option", "job= must be the name of a function, such as \"learn\"")
  }
  options <- .Call(C_options_describe, if (job %in% names(jobs)) jobs[[job]] else job)
  if (length(options$name) == 0L) {
    fail("option", "job= must be the name of a function that takes options, not %s", quoted(job))
  }
  options$name <- chartr("-", "_", options$name)
  as.data.frame(options)
}

# For the help pages.
options_rd <- function(job, topics = NULL, except = NULL) {
  options <- job_options(job)
  options <- options[(is.null(topics) | options$topic %in% topics) & !options$topic %in% except, ]
  escape <- function(text) gsub("([%{}\\\\])", "\\\\\\1", text)
  respell <- function(text) {
    flags <- gregexpr("--[a-z-]+", text)
    regmatches(text, flags) <- lapply(regmatches(text, flags), function(flag) {
      sprintf("\\code{%s}", chartr("-", "_", substring(flag, 3L)))
    })
    text
  }
  values <- ifelse(options$kind == "switch", "TRUE", options$value)
  defaults <- ifelse(is.na(options$default), "", sprintf(" (default: %s)", options$default))
  items <- sprintf(
    "\\item{\\code{%s} = %s}{%s%s.}",
    options$name, escape(values), respell(escape(options$help)), defaults
  )
  paste(c("\\describe{", items, "}"), collapse = "\n")
}

check_option_names <- function(options, job, known) {
  names <- names(options)
  if (length(options) > 0L && (is.null(names) || !all(nzchar(names)))) {
    fail("option", "every option needs its name, as in max_clique = 3")
  }
  if (anyDuplicated(names)) {
    fail("option", "%s= is given twice", names[anyDuplicated(names)])
  }
  for (name in setdiff(names, known)) {
    own <- chartr("-", "_", .Call(C_options_describe, job)$name)
    distances <- ifelse(startsWith(own, name), 0L, utils::adist(tolower(name), own))
    cure <- if (min(distances) <= min(2L, nchar(name) %/% 3L)) {
      sprintf("did you mean %s=?", own[which.min(distances)])
    } else {
      "see job_options()"
    }
    fail("option", "there is no option %s=; %s", name, cure)
  }
}

# Those that are NULL keep their defaults. `variables` are the names of the data's columns, or NULL
# if those are not known yet.
set_options <- function(session, job, options, variables) {
  known <- .Call(C_options_describe, NULL)
  spelled <- chartr("-", "_", known$name)
  check_option_names(options, job, spelled)
  for (name in names(Filter(Negate(is.null), options))) {
    option <- lapply(known, `[[`, match(name, spelled))
    set_option(session, option, options[[name]], variables, paste0(name, "="))
  }
  .Call(C_options_check, session, job)
}

set_option <- function(session, option, value, variables, what) {
  if (option$kind == "edges" && !is_string(value)) {
    set_edges(session, option$name, as_edges(value, variables, what))
  } else if (option$topic == "picture" && identical(option$value, "FILE") && !is_path(value)) {
    set_picture_input(session, option$name, value, variables, what)
  } else if (option$kind == "list") {
    if (option$name == "columns" && length(value) == 0L) {
      fail("option", "columns= names no column")
    }
    .Call(C_options_set, session, option$name, list_values(option$value, value, what))
  } else {
    .Call(C_options_set, session, option$name, single_value(option, value, what))
  }
}

is_path <- function(x) {
  is_string(x) && is.null(names(x))
}

set_edges <- function(session, name, edges) {
  if (length(edges$from) == 0L) {
    .Call(C_options_set, session, name, "[]")
  } else {
    .Call(C_options_add_edges, session, name, edges$from, edges$to)
  }
}

set_picture_input <- function(session, name, value, variables, what) {
  if (name == "layout-from") {
    places <- as_layout(value, variables, what)
    .Call(C_options_add_positions, session, rownames(places), places[, 1L], places[, 2L])
  } else {
    entries <- as_entries(value, variables, what)
    .Call(C_options_add_entries, session, name, names(entries), entries)
  }
}

single_value <- function(option, value, what) {
  takes_several <- grepl(",", option$value, fixed = TRUE)
  check_plain(value, what)
  if (length(value) == 0L || length(value) > 1L && !takes_several) {
    fail("option", "%s takes one value, not %d", what, length(value))
  }
  if (option$kind == "switch" && !is.logical(value)) {
    fail("option", "%s must be TRUE or FALSE", what)
  }
  if (is.logical(value)) {
    words <- if (option$kind == "choice") c("off", "on") else c("false", "true")
    return(words[value + 1L])
  }
  text <- paste(as_text(value, what), collapse = ",")
  if (option$value %in% c("FILE", "EDGES") && !startsWith(text, "[")) as_path(text, what) else text
}

check_plain <- function(value, what) {
  if (!is.atomic(value)) {
    fail("option", "%s takes numbers or strings, not a %s", what, class(value)[1L])
  }
  if (anyNA(value)) {
    fail("option", "%s must not be NA", what)
  }
}

# `form` is how the library's help writes the value, such as "A,B" or "[COLUMNS=]LABELS". Where it
# has an equals sign, R's names stand for what comes before that.
list_values <- function(form, value, what) {
  is_sequence <- endsWith(form, "LABELS")
  has_names <- grepl("=", form, fixed = TRUE) && !is.null(names(value))
  parts <- if (is.list(value) || has_names && !is_sequence) as.list(value) else list(value)
  keys <- if (has_names && !is.null(names(parts))) names(parts) else character(length(parts))
  items <- Map(function(key, part) {
    check_plain(part, what)
    text <- as_text(part, what)
    if (is_sequence && length(text) > 1L) {
      text <- paste(text, collapse = if (any(grepl(",", text, fixed = TRUE))) "|" else ",")
    }
    if (nzchar(key)) sprintf("%s=%s", key, text) else text
  }, as_utf8(keys, what), parts)
  as.character(unlist(items, use.names = FALSE))
}

# Every word in the values of some options, among which are the columns that they name.
words_of <- function(options) {
  options <- Filter(function(value) is.atomic(value) || is.vector(value), options)
  text <- unlist(lapply(options, function(value) {
    c(names(value), if (is.character(value) || is.factor(value)) as.character(value))
  }), use.names = FALSE)
  text <- as_utf8(as.character(text), "an option")
  c(text, trimws(unlist(strsplit(text, "[,=]"))))
}

# The type that the option `type` gives a column, or "".
stated_type <- function(type, column) {
  items <- if (is.null(type)) character() else list_values("COLUMNS=KIND", type, "type=")
  has_columns <- grepl("=", items, fixed = TRUE)
  names_it <- vapply(sub("=[^=]*$", "", items), function(x) column %in% words_of(list(x)), NA)
  trimws(sub(".*=", "", c(rev(items[has_columns & names_it]), rev(items[!has_columns]), "")[1L]))
}

default_seed <- function() {
  sample.int(.Machine$integer.max, 1L)
}

# R CMD check --as-cran allows two cores.
default_threads <- function() {
  is_limited <- !tolower(Sys.getenv("_R_CHECK_LIMIT_CORES_")) %in% c("", "false")
  getOption("chordata.threads", if (is_limited) 2L)
}

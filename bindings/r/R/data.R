# From what the user holds to one of three inputs: a `path`, a `covariance` with its `n`, or
# `columns`. An input also has the `variables`' names, and the `options` that go with it.

as_input <- function(data, options) {
  n <- if (is.null(options[["n"]])) options[["matrix"]] else options[["n"]]
  options[c("n", "matrix")] <- NULL
  if (is_string(data)) {
    options[["matrix"]] <- n
    return(list(path = as_path(data, "data="), options = options))
  }
  if (!is.null(n) || is_covariance_list(data)) {
    covariance_input(data, n, options)
  } else if (inherits(data, c("table", "ftable")) || length(dim(data)) > 2L) {
    table_input(as.table(data), options)
  } else {
    rows_input(flat_columns(data, "data="), options)
  }
}

rows_input <- function(columns, options) {
  # These may be given as vectors, like the weights of lm().
  for (name in intersect(c("weights", "counts", "by", "paired"), names(options))) {
    if (length(options[[name]]) > 1L) {
      if (length(options[[name]]) != length(columns[[1L]])) {
        fail("option", "%s= must name a column, or have one value for each row", name)
      }
      columns[[sprintf("(%s)", name)]] <- options[[name]]
      options[[name]] <- sprintf("(%s)", name)
    }
  }
  list(columns = columns, variables = setdiff(names(columns), own_columns), options = options)
}

own_columns <- c("(weights)", "(counts)", "(by)", "(paired)")

# As from cov.wt().
is_covariance_list <- function(x) {
  is.list(x) && !is.data.frame(x) && is.matrix(x[["cov"]])
}

covariance_input <- function(x, n, options) {
  if (is_covariance_list(x)) {
    return(covariance_input(x[["cov"]], if (is.null(n)) x[["n.obs"]] else n, options))
  }
  if (!is.numeric(n) || length(n) != 1L) {
    fail("option", "n= must be the number of observations behind the covariance matrix")
  }
  x <- if (length(dim(x)) == 2L) as.matrix(x)
  if (!is.numeric(x) || nrow(x) != ncol(x)) {
    fail("data", "n= is for a covariance or correlation matrix, and data= is not square numbers")
  }
  names <- square_names(x, "data=")
  names <- checked_names(if (is.null(names)) paste0("V", seq_len(ncol(x))) else names, "data=")
  list(covariance = as.double(x), n = n, variables = names, options = options)
}

table_input <- function(table, options) {
  if (!is.null(options[["counts"]])) {
    fail("option", "counts= does not apply to a table, whose cells are the counts")
  }
  columns <- as.list(as.data.frame(table, responseName = "(counts)"))
  last <- length(columns)
  declared <- names(dimnames(table))
  names(columns)[last] <- options[["counts"]] <- "(counts)"
  names(columns)[which(nzchar(declared))] <- declared[nzchar(declared)]
  names(columns) <- checked_names(names(columns), "data=")
  list(columns = columns, variables = names(columns)[-last], options = options)
}

# A named list of vectors. A column that is itself a matrix or a frame becomes several.
flat_columns <- function(data, what) {
  if (is.matrix(data) || inherits(data, "Matrix")) {
    columns <- matrix_columns(as.matrix(data), "V")
  } else if (is.data.frame(data)) {
    columns <- frame_columns(data)
  } else {
    fail(
      "data", "%s must be a data frame, a matrix, a table or a file's name, not %s",
      what, quoted(class(data)[1L])
    )
  }
  if (length(columns) == 0L) {
    fail("data", "%s has no columns", what)
  }
  names(columns) <- checked_names(names(columns), what)
  uneven <- which(vapply(columns, length, 0) != nrow(data))
  if (length(uneven) > 0L) {
    fail("data", "column %s must have one value for each row", quoted(names(columns)[uneven[1L]]))
  }
  columns
}

matrix_columns <- function(x, prefix) {
  names <- if (is.null(colnames(x))) character(ncol(x)) else colnames(x)
  unnamed <- is.na(names) | !nzchar(names)
  names[unnamed] <- paste0(prefix, which(unnamed))
  stats::setNames(lapply(seq_len(ncol(x)), function(j) x[, j, drop = TRUE]), names)
}

frame_columns <- function(frame) {
  columns <- as.list(frame)
  names(columns) <- if (is.null(names(frame))) character(length(frame)) else names(frame)
  is_nested <- vapply(columns, function(x) length(dim(x)) == 2L, NA)
  if (!any(is_nested)) {
    return(columns)
  }
  parts <- lapply(seq_along(columns), function(j) {
    x <- columns[[j]]
    if (!is_nested[j]) {
      return(columns[j])
    }
    inner <- if (is.data.frame(x)) frame_columns(x) else matrix_columns(x, "")
    suffixes <- if (length(inner) == 1L) "" else sprintf(".%s", names(inner))
    stats::setNames(inner, sprintf("%s%s", names(columns)[j], suffixes))
  })
  do.call(c, parts)
}

checked_names <- function(names, what) {
  names <- as_utf8(names, what)
  unnamed <- which(is.na(names) | !nzchar(names))
  if (length(unnamed) > 0L) {
    fail("data", "column %d of %s has no name; give it one", unnamed[1L], what)
  }
  if (anyDuplicated(names)) {
    fail(
      "data", "%s has two columns named %s; rename one, as make.unique() does",
      what, quoted(names[anyDuplicated(names)])
    )
  }
  names
}

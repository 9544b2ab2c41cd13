# From R's vectors to the three kinds that the library takes: doubles, strings and factors.

# `trained` holds empty columns like those from which a model was learned, if these are new rows.
plain_columns <- function(columns, options, trained = NULL) {
  rows <- length(columns[[1L]])
  delayedAssign("is_unused", unused_columns(names(columns), options, trained))
  delayedAssign("mentioned", words_of(options))
  for (j in seq_along(columns)) {
    x <- columns[[j]]
    name <- names(columns)[j]
    columns[j] <- list(
      if (is_plain_number(x)) {
        as.double(x)
      } else if (is_unused[j]) {
        rep(NA_real_, rows)
      } else if (is_time(x) && !name %in% c(mentioned, names(trained))) {
        left_out_times(x, name, options)
      } else {
        plain_column(x, name, options, trained[[name]])
      }
    )
  }
  columns <- columns[!vapply(columns, is.null, NA)]
  if (length(columns) == 0L) {
    fail("data", "there is no column but dates and times")
  }
  columns
}

# Under lags= the library gets them as text, so that it checks the order of the rows first.
left_out_times <- function(x, name, options) {
  if (!is.null(options[["lags"]]) && inherits(x, c("Date", "POSIXt"))) {
    return(format(as.POSIXct(x), "%Y-%m-%d %H:%M:%S", tz = "UTC"))
  }
  note("Left out '%s': dates or times; to keep it, convert it with as.numeric().", name)
  NULL
}

# These need only their names, so they may hold anything.
unused_columns <- function(names, options, trained) {
  kept <- if (is.null(options[["columns"]])) names else words_of(options)
  if (!is.null(trained)) {
    kept <- c(names(trained), words_of(options))
  }
  names %in% words_of(list(options[["exclude"]])) | !names %in% kept
}

is_plain_number <- function(x) {
  is.numeric(x) && !is.object(x) && !any(is.infinite(x))
}

is_time <- function(x) {
  inherits(x, c("Date", "POSIXt", "hms", "ITime", "dates", "times", "yearmon", "yearqtr"))
}

plain_column <- function(x, name, options, trained) {
  what <- paste("column", quoted(name))
  if (is.factor(x)) {
    plain_factor(x, what)
  } else if (inherits(x, "haven_labelled")) {
    is_amount <- name %in% c(options[["weights"]], options[["counts"]]) || is.numeric(trained)
    type <- if (is_amount) "gaussian" else stated_type(options[["type"]], name)
    plain_labelled(x, if (is.null(trained) || is_amount) type else "ordinal", what)
  } else if (is.logical(x)) {
    plain_logical(x)
  } else if (is.character(x)) {
    has_part <- name %in% words_of(options[c("by", "paired", "levels")])
    is_stated <- !is.null(trained) || has_part || nzchar(stated_type(options[["type"]], name))
    plain_strings(x, what, is_stated)
  } else {
    plain_numbers(x, what, attr(trained, "unit"))
  }
}

# What the numbers behind a date, a time or a duration count; NULL for other columns.
unit_of <- function(x) {
  if (inherits(x, "difftime")) {
    units(x)
  } else if (is_time(x)) {
    if (inherits(x, "POSIXt")) "POSIXct" else utils::tail(class(x), 1L)
  }
}

plain_numbers <- function(x, what, unit) {
  if (length(unique(c(unit, unit_of(x)))) > 1L) {
    fail("data", "%s is in %s, and the model has it in %s; convert it", what, unit_of(x), unit)
  }
  if (inherits(x, "integer64")) { # without its methods, the bits would be read as a double's
    need_package("bit64", what)
  } else if (!is.numeric(x) && !is_time(x) && !inherits(x, "difftime")) {
    fail("data", "%s is of type %s; convert it, or name it in exclude=", what, typeof(x))
  }
  as.double(x)
}

is_blank <- function(labels) {
  !grepl("[^ \t]", labels)
}

# read.csv() makes an empty column logical, whatever it was meant to hold.
plain_logical <- function(x) {
  if (all(is.na(x))) {
    return(rep(NA_real_, length(x)))
  }
  c("FALSE", "TRUE")[as.integer(x) + 1L]
}

# A blank label is a missing value, as in a file. The level NA that addNA() makes is a category,
# but it has no place in an order.
plain_factor <- function(x, what) {
  labels <- as_utf8(as.character(levels(x)), what)
  labels[is.na(labels) & !is.ordered(x)] <- "(missing)"
  is_level <- !is_blank(labels) & tabulate(x, length(labels)) > 0L
  levels <- unique(labels[is_level])
  class <- c(if (is.ordered(x)) "ordered", "factor")
  structure(match(labels, levels)[as.integer(x)], levels = levels, class = class)
}

# read.csv() leaves a column of numbers as text if one cell is not a number. As labels, those would
# give a model that looks sound and is not.
plain_strings <- function(x, what, is_stated) {
  x <- as_utf8(as.character(unclass(x)), what)
  labels <- unique(x[!is.na(x)])
  x[x %in% labels[is_blank(labels)]] <- NA
  labels <- if (is_stated) character() else labels[!is_blank(labels)]
  is_number <- grepl("^ *[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)? *$", labels)
  if (sum(is_number) > max(2L, 2L * sum(!is_number))) {
    fail(
      "data", "%s holds numbers as text%s; convert it with as.numeric() or factor(), or %s", what,
      if (all(is_number)) "" else paste(", beside", quoted(labels[!is_number][1L])),
      "name it in exclude="
    )
  }
  x
}

# As the command reads a variable of Stata or SAS: its labels if every value has one, and otherwise
# its numbers. haven does not keep the measurement levels of SPSS.
plain_labelled <- function(x, type, what) {
  values <- as.vector(unclass(x))
  values[values %in% attr(x, "na_values")] <- NA
  range <- attr(x, "na_range")
  if (!is.null(range)) {
    values[which(values >= range[1L] & values <= range[2L])] <- NA
  }
  labelled <- attr(x, "labels", exact = TRUE)
  codes <- sort(unique(values))
  labels <- as_utf8(as.character(names(labelled))[match(codes, labelled)], what)
  has_label <- !is.na(labels) & nzchar(labels)
  if (is.numeric(values) && (type == "gaussian" || !all(has_label) && type != "ordinal")) {
    return(as.double(values))
  }
  labels[!has_label] <- as_text(codes[!has_label], what)
  if (is.character(values)) {
    return(plain_strings(labels[match(values, codes)], what, is_stated = TRUE))
  }
  is_taken <- duplicated(labels)
  labels[is_taken] <- sprintf("%s (%s)", labels[is_taken], as_text(codes[is_taken], what))
  if (type == "ordinal") factor(values, codes, labels) else labels[match(values, codes)]
}

# The command reads a rating of SPSS as ordinal if the file says so, which R cannot know.
note_unordered_spss <- function(given, plain, result, type) {
  is_spss <- function(x) inherits(x, "haven_labelled") && !is.null(attr(x, "format.spss"))
  is_in_doubt <- function(name) {
    is_spss(given[[name]]) && nlevels(factor(plain[[name]])) > 2L &&
      !nzchar(stated_type(type, name))
  }
  names <- Filter(is_in_doubt, result[["variables"]][result[["types"]] == "discrete"])
  if (length(names) > 0L) {
    note(
      "%s, so %s had no order. For a rating, give type = c(%s = \"ordinal\").",
      "haven does not keep the measurement levels of SPSS",
      toString(sQuote(names, q = FALSE), width = 200L), deparse(as.name(names[1L]), backtick = TRUE)
    )
  }
}

# Empty columns, which remember each one's class and levels. Strings and factors that came from
# other classes are as the library took them.
empty_columns <- function(columns, plain) {
  Map(function(x, taken) {
    if (is.logical(x)) logical() else structure(unname(taken[0L]), unit = unit_of(x))
  }, columns[names(plain)], plain)
}

# The library's answers, in the class that the column had.
like_column <- function(values, trained) {
  if (is.numeric(trained) && !is.numeric(values)) {
    numbers <- suppressWarnings(as.double(as.character(values)))
    if (identical(is.na(numbers), is.na(values))) numbers else as.factor(values) # bins are labels
  } else if (is.logical(trained) && all(values %in% c("FALSE", "TRUE", NA))) {
    as.logical(as.character(values))
  } else if (is.factor(trained) && !is.numeric(values)) {
    values <- as.character(values)
    factor(values, union(levels(trained), values[!is.na(values)]), ordered = is.ordered(trained))
  } else if (is.character(trained) && !is.numeric(values)) {
    as.character(values)
  } else {
    values
  }
}

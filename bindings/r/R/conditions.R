# Errors, warnings and messages, from the package and from the library.

# In the order of chd_status.
failure_kinds <- c("option", "data", "graph", "limit", "io", "memory", "cancelled")

# The call by which the user entered the package.
user_call <- function() {
  package <- topenv(environment(user_call))
  for (frame in seq_len(sys.nframe())) {
    if (identical(environment(sys.function(frame)), package)) {
      return(sys.call(frame))
    }
  }
}

fail <- function(kind, format, ...) {
  class <- c(sprintf("chordata_%s_error", kind), "chordata_error")
  stop(errorCondition(sprintf(format, ...), class = class, call = user_call()))
}

note <- function(format, ...) {
  message(structure(
    list(message = paste0(sprintf(format, ...), "\n"), call = NULL),
    class = c("chordata_note", "message", "condition")
  ))
}

# These two are called from C.
signal_failure <- function(status, text) {
  fail(failure_kinds[seq_along(failure_kinds) == status], "%s", text)
}

signal_note <- function(is_warning, text) {
  if (is_warning) {
    warning(warningCondition(text, class = "chordata_warning", call = user_call()))
  } else {
    note("%s", text)
  }
}

quoted <- function(names) {
  toString(sQuote(names, q = FALSE))
}

need_package <- function(package, purpose) {
  if (!requireNamespace(package, quietly = TRUE)) {
    fail("option", "%s needs the package %s; install it", purpose, package)
  }
}

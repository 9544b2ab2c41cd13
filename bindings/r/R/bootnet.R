# The custom estimator for the package bootnet.

bootnet_estimator <- function(data, ..., verbose = TRUE) {
  fit <- if (verbose) {
    learn(data, ..., progress = FALSE)
  } else {
    suppressMessages(learn_resample(data, list(..., progress = FALSE)))
  }
  weights <- as.matrix(fit)
  # bootnet wants the same variables from every resample, even if one of them is constant there.
  names <- names(flat_columns(data, "data="))
  all <- matrix(0, length(names), length(names), dimnames = list(names, names))
  all[rownames(weights), colnames(weights)] <- weights
  all
}

# A resample repeats rows, which the checks can take for clusters or for codes. bootnet would draw
# another in its place, and so bias the intervals. But users turn `verbose` off too, so the checks
# are waived only for data whose distinct rows pass them.
learn_resample <- function(data, options) {
  learn_from <- function(rows, options) do.call(learn, c(list(rows), options))
  tryCatch(learn_from(data, options), chordata_data_error = function(failure) {
    is_repeat <- duplicated(data)
    if (!any(is_repeat)) {
      stop(failure)
    }
    suppressWarnings(learn_from(data[!is_repeat, , drop = FALSE], options))
    options[["assume"]] <- union(options[["assume"]], c("independent", "absolute", "measured"))
    learn_from(data, options)
  })
}

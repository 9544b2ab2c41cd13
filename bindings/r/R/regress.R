# The formula of a regression, and the methods that make its result act like that of lm().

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

coef.chordata_regress <- function(object, ...) {
  table <- object$coefficients
  terms <- paste0(table$term, ifelse(is.na(table$level), "", table$level))
  terms[table$term == "(intercept)"] <- "(Intercept)"
  responses <- unique(table$response)
  if (length(responses) == 1L) {
    return(stats::setNames(table$estimate, terms))
  }
  estimates <- split(table$estimate, factor(table$response, responses))
  `rownames<-`(do.call(cbind, estimates), terms[table$response == responses[1L]])
}

predict.chordata_regress <- function(object, newdata, ...) {
  if (...length() > 0L) {
    fail("option", "predict() takes only newdata= for a regression")
  }
  estimates <- as.matrix(coef(object))
  if (is.na(estimates[1L])) {
    fail("option", "a regression on a covariance matrix has no intercept, so it cannot predict")
  }
  if (identical(object$options[["normal_scores"]], "true") || isTRUE(object$compositional)) {
    fail("option", "the coefficients are for transformed columns, so they cannot predict new rows")
  }
  columns <- new_rows(object, newdata, list())$columns
  terms <- object$coefficients[seq_len(nrow(estimates))[-1L], ]
  design <- matrix(1, nrow(newdata), nrow(estimates), dimnames = list(rownames(newdata), NULL))
  for (name in unique(terms$term)) {
    check_predictor(columns[[name]], name, words_of(object$options["na"]))
    design[, c(FALSE, terms$term == name)] <- term_columns(
      columns[[name]], terms[terms$term == name, ]
    )
  }
  estimates[is.na(estimates)] <- 0 # aliased
  predictions <- design %*% estimates
  if (ncol(predictions) == 1L) predictions[, 1L] else predictions
}

check_predictor <- function(x, name, missing_codes) {
  if (is.null(x)) {
    fail("data", "newdata= lacks the predictor %s", quoted(name))
  }
  codes <- if (is.numeric(x)) suppressWarnings(as.double(missing_codes)) else missing_codes
  if (any(x %in% codes[!is.na(codes)])) {
    fail("data", "column %s of newdata= has a code that na= named; make it NA", quoted(name))
  }
}

# The numbers of a predictor, or an indicator for each level in its rows of the coefficients.
term_columns <- function(x, rows) {
  what <- sprintf("column %s of newdata=", quoted(rows$term[1L]))
  text <- as_text(x, what)
  if (is.na(rows$level[1L])) {
    values <- suppressWarnings(as.double(text))
    is_known <- is.finite(values)
  } else {
    levels <- c(rows$reference[1L], rows$level)
    text[is.na(text) & "(missing)" %in% levels] <- "(missing)"
    values <- outer(text, rows$level, `==`)
    is_known <- text %in% levels
  }
  unknown <- text[!is.na(text) & !is_known]
  if (length(unknown) > 0L) {
    fail("data", "%s holds %s, for which there is no coefficient", what, quoted(unknown[1L]))
  }
  values
}

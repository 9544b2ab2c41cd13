test_that("each class of column has its type", {
  type <- function(x) types_of(quietly(learn(marks_with(x))))[["extra"]]
  expect_identical(type(grade), "discrete")
  expect_identical(type(as.character(grade)), "discrete")
  expect_identical(type(factor(as.integer(grade))), "discrete")
  expect_identical(type(as.ordered(grade)), "ordinal")
  expect_identical(type(as.integer(grade)), "ordinal")
  expect_same_fit(marks_with(grade == "a"), marks_with(ifelse(grade == "a", "yes", "no")))
})

test_that("an ordered factor keeps its order", {
  sign_of <- function(levels) {
    coef(learn(marks_with(ordered(grade, levels))))[["algebra--extra"]]
  }
  expect_gt(sign_of(c("c", "b", "a")), 0)
  expect_lt(sign_of(c("a", "b", "c")), 0)
})

test_that("unused levels, and every kind of missing value, change nothing", {
  holed <- replace(grade, 1:9, NA)
  unused <- factor(holed, c("x", "c", "b", "y", "a"))
  blank <- factor(ifelse(is.na(holed), "", as.character(holed)), c("", levels(grade)))
  expect_same_fit(marks_with(unused), marks_with(holed))
  expect_same_fit(marks_with(blank), marks_with(holed))
  expect_same_fit(marks_with(as.character(blank)), marks_with(as.character(holed)))
  expect_same_fit(marks_with(addNA(as.ordered(holed))), marks_with(as.ordered(holed)))
  expect_same_fit(marks_with(addNA(holed)), marks_with(factor(ifelse(is.na(holed), 4, holed))))
  expect_same_fit(replace(marks, cbind(1:5, 1:5), NaN), replace(marks, cbind(1:5, 1:5), NA))
  expect_same_fit(replace(marks, cbind(1:5, 1:5), -1), replace(marks, cbind(1:5, 1:5), NA), na = -1)
})

test_that("other holders of the same numbers give the same fit", {
  expect_same_fit(as.matrix(marks), marks)
  expect_same_fit(ts(marks), marks)
  expect_same_fit(Matrix::Matrix(as.matrix(marks), sparse = TRUE), marks)
  expect_same_fit(unname(as.matrix(marks)), setNames(marks, paste0("V", 1:5)))
  expect_same_fit(transform(marks, algebra = I(algebra)), marks)
  expect_same_fit(transform(marks, algebra = as.difftime(algebra, units = "mins")), marks)
  skip_if_not_installed("tibble")
  expect_same_fit(tibble::as_tibble(marks), marks)
})

test_that("integer64 is read by value, even before its package is loaded", {
  skip_if_not_installed("bit64")
  frame <- marks
  frame$algebra <- bit64::as.integer64(replace(frame$algebra, 3, NA))
  path <- tempfile()
  saveRDS(frame, path)
  expect_equal(
    in_new_process(learn(readRDS(path), seed = 1)$edges, path = path),
    learn(replace(marks, cbind(3, 3), NA), seed = 1)$edges
  )
})

test_that("columns that are matrices or frames are spread out", {
  frame <- marks[1]
  frame$one <- scale(marks$vectors)
  frame$open <- as.matrix(marks[3:4])
  frame$inner <- data.frame(a = marks$statistics, b = grade)
  flat <- data.frame(marks[1], scale(marks[2]), marks[3:5], grade)
  names(flat) <- c("mechanics", "one", "open.algebra", "open.analysis", "inner.a", "inner.b")
  expect_same_fit(frame, flat)
})

test_that("a table is its counts", {
  fit <- learn(UCBAdmissions, seed = 1)
  expect_equal(nobs(fit), sum(UCBAdmissions))
  margins <- lapply(fit$cliques, match, names(dimnames(UCBAdmissions)))
  expect_equal(fit$deviance, loglin(UCBAdmissions, margins, print = FALSE)$lrt)
  cells <- as.data.frame(UCBAdmissions)
  expect_same_fit(ftable(UCBAdmissions), UCBAdmissions)
  expect_same_fit(unclass(UCBAdmissions), UCBAdmissions)
  expect_same_fit(cells, UCBAdmissions, counts = "Freq")
  expect_same_fit(cells[1:3], UCBAdmissions, counts = cells$Freq)
  named <- table(Freq = grade, `a b` = marks$vectors > 50)
  expect_identical(learn(named)$variables, c("Freq", "a b"))
})

test_that("a covariance matrix with its n gives the fit of the rows", {
  expect_same_fit(cov(marks), marks, n = 88)
  expect_same_fit(as.data.frame(cov(marks)), marks, matrix = 88)
  expect_same_fit(cov.wt(marks), marks)
  expect_error(learn(marks, n = 88), "not square")
  expect_error(learn(cov(marks)[5:1, ], n = 88), "same names")
})

test_that("dates are left out unless they are named", {
  days <- as.Date("2020-01-01") + (1:88)^2 %% 97
  for (x in list(days, as.POSIXct(days), as.POSIXlt(days))) {
    expect_message(fit <- learn(marks_with(x)), "Left out 'extra'", class = "chordata_note")
    expect_identical(fit$variables, names(marks))
  }
  expect_true("extra" %in% learn(marks_with(days), type = c(extra = "gaussian"))$variables)
})

test_that("lags need the dates to rise", {
  days <- as.Date("2020-01-01") + 1:88
  for (x in list(days, as.POSIXct(days) + 61)) {
    expect_identical(quietly(learn(marks_with(x), lags = 1))$variables, names(marks))
    expect_error(learn(marks_with(rev(x)), lags = 1), "row 2: the date is earlier")
  }
  two_series <- marks_with(rep(days[1:44], 2))
  expect_error(learn(two_series, lags = 1), "an empty row")
  expect_s3_class(quietly(learn(two_series[c(1:44, NA, 45:88), ], lags = 1)), "chordata_learn")
})

test_that("what cannot be read rightly is an error that names the column", {
  text <- replace(as.character(marks$algebra), 2, "n/a")
  for (x in list(as.list(1:88), complex(88), raw(88), replace(sin(1:88), 4, Inf), text)) {
    expect_error(learn(marks_with(x)), "'extra'", class = "chordata_data_error")
  }
  for (x in list(as.list(1:88), text, c(Inf, 1:87))) {
    expect_same_fit(marks_with(x), marks, exclude = "extra")
    expect_same_fit(marks_with(x), marks, columns = names(marks))
  }
  expect_error(learn(setNames(marks, c("a", "b", "a", "c", "d"))), "two columns named 'a'")
  expect_error(learn(setNames(marks, c("a", "", "b", "c", "d"))), "column 2 .* no name")
  expect_error(learn(unname(marks)), "column 1 .* no name")
  expect_error(learn(marks[0, ]), class = "chordata_data_error")
  expect_error(learn(marks[0]), "no columns")
  expect_error(learn(1:10), "data= must be")
})

test_that("a string that a file would miss is missing, and a factor's level gets a warning", {
  holed <- marks_with(replace(as.character(grade), 1:9, NA))
  for (code in c("?", "N/A", "#DIV/0!")) {
    frame <- marks_with(replace(as.character(grade), 1:9, code))
    expect_message(fit <- learn(frame), "in 'extra' is a missing value", class = "chordata_note")
    expect_same_fit(frame, holed)
    expect_identical(expect_silent(impute(fit, frame)), impute(fit, holed))
  }
  frame <- marks_with(factor(replace(as.character(grade), 1:9, "?")))
  expect_warning(fit <- learn(frame), "'\\?' is a level of 'extra'", class = "chordata_warning")
  expect_identical(impute(fit, marks_with(as.character(frame$extra)))$extra[1], "?")
  expect_same_fit(frame, marks_with(factor(holed$extra)), na = "?")
  expect_warning(learn(marks_with(c("EU", "NA", "SA")[grade])), "'NA' is a level")
})

test_that("messages speak R", {
  expect_error(learn(cov(marks)), "with n=N", class = "chordata_data_error")
  expect_error(learn(as.data.frame(Titanic)), 'type=c("Freq"="gaussian")', fixed = TRUE)
  expect_error((function(...) learn(...))(marks[0, ]), "^the data has no rows")
  expect_error(learn(marks, max = 2), "did you mean max_")
  expect_error(learn(marks, z = 2), "see job_options")
})

test_that("text in any declared encoding is the same text", {
  utf8 <- c("caf\u00e9", "th\u00e9", "eau")[grade]
  mixed <- c(iconv(utf8[1:44], "UTF-8", "latin1"), utf8[45:88])
  expect_same_fit(marks_with(mixed), marks_with(utf8))
  frame <- setNames(marks, c(mixed[match("caf\u00e9", utf8)], names(marks)[-1]))
  expect_identical(learn(frame)$variables[1], "caf\u00e9")
  expect_false("caf\u00e9" %in% learn(frame, exclude = names(frame)[1])$variables)
  broken <- rawToChar(as.raw(c(0x61, 0xe9)))
  Encoding(broken) <- "bytes"
  expect_error(learn(marks_with(c(broken, utf8[-1]))), "unknown encoding")

  variables <- in_new_process(environment = "LC_ALL=C", {
    frame <- setNames(marks, c(rawToChar(as.raw(c(0x61, 0xc3, 0xa9))), names(marks)[-1]))
    pdf(NULL)
    rownames(plot(learn(frame)))
  })
  expect_identical(variables[1], "a\u00e9")
})

test_that("labels that two codes share stay apart", {
  skip_if_not_installed("haven")
  x <- haven::labelled(as.double(grade), c(low = 1, other = 2, other = 3))
  fit <- learn(marks_with(x))
  expect_setequal(colnames(predict(fit, marks, "extra", "prob")), c("low", "other", "other (3)"))
})

test_that("Gaussian predictions are the conditional means of the fit", {
  fit <- learn(marks)
  centred <- scale(marks, scale = FALSE)
  slopes <- -fit$precision[-3, 3] / fit$precision[3, 3]
  means <- mean(marks$algebra) + drop(centred[, -3] %*% slopes)
  predicted <- predict(fit, marks[5:1], "algebra", predictive = "map")
  expect_equal(unname(predicted), means)
  expect_identical(names(predicted), rownames(marks))
  expect_equal(predict(fit, as.matrix(marks), predictive = "map")$algebra, means)
  expect_equal(
    sum(predict(fit, marks, type = "log_likelihood", predictive = "map")), c(logLik(fit))
  )
  answer <- query(fit, "algebra", marks[7, -3], predictive = "map")
  expect_equal(answer$margins$mean, means[7])
  expect_error(predict(fit), "newdata=")
  expect_error(predict(fit, marks, "algebra", type = "prob"), "target=")
})

test_that("probabilities are the table's, and levels are matched by label", {
  fit <- score_graph(UCBAdmissions, ~ Admit * Dept + Dept * Gender)
  rows <- data.frame(Dept = factor(LETTERS[1:6], LETTERS[6:1]), Gender = "Male")
  expect_equal(
    predict(fit, rows, "Admit", type = "prob", predictive = "map"),
    unclass(proportions(marginSums(UCBAdmissions, c(3, 1)), 1)),
    ignore_attr = TRUE
  )
  expect_identical(levels(predict(fit, rows, "Admit")), c("Admitted", "Rejected"))
  rows$Dept <- c("Z", LETTERS[2:6])
  expect_warning(predict(fit, rows, "Admit"), "'Z'", class = "chordata_warning")
})

test_that("answers come in the class of the column that was learned from", {
  kinds <- list(grade, as.ordered(grade), grade == "a", as.character(grade), as.double(grade))
  for (x in kinds) {
    frame <- marks_with(x)
    fit <- learn(frame)
    drawn <- simulate(fit, 50, seed = 1)
    expect_identical(drawn$extra[0], x[0])
    expect_true(all(drawn$extra %in% x))
    expect_gt(mean(as.character(predict(fit, frame, "extra")) == as.character(x)), 0.6)

    frame$extra[1:3] <- NA
    frame$vectors[2] <- NA
    frame$note <- I(as.list(1:88))
    filled <- quietly(impute(fit, frame))
    expect_false(anyNA(filled))
    expect_identical(filled$extra[-(1:3)], x[-(1:3)])
    expect_identical(filled[c("algebra", "note")], frame[c("algebra", "note")])
    expect_equal(filled$vectors[-2], marks$vectors[-2])
  }
})

test_that("imputation adds what the rows lack, and keeps a matrix a matrix", {
  fit <- learn(marks)
  expect_warning(filled <- impute(fit, marks[-3]), "algebra")
  expect_equal(filled$algebra, unname(predict(fit, marks, "algebra")))
  holed <- replace(as.matrix(marks), 1, NA)
  expect_equal(impute(fit, holed), replace(holed, 1, predict(fit, marks, "mechanics")[1]))
  one <- impute(learn(iris), transform(iris[1, ], Species = NA, Sepal.Width = NA))
  expect_identical(one$Species, iris$Species[1])
})

test_that("labelled rows are read as the model's were, whichever values they have", {
  skip_if_not_installed("haven")
  frame <- transform(marks, vectors = haven::labelled(as.double(vectors), c(top = 82)))
  expect_equal(
    predict(learn(frame), frame[1, ], "algebra"), predict(learn(marks), marks[1, ], "algebra")
  )
})

test_that("a duration in other units than the model's is refused", {
  frame <- transform(marks, algebra = as.difftime(algebra, units = "mins"))
  fit <- learn(frame)
  expect_equal(predict(fit, frame, "vectors"), predict(learn(marks), marks, "vectors"))
  units(frame$algebra) <- "hours"
  expect_error(predict(fit, frame, "vectors"), "'algebra' is in hours")
})

test_that("simulated rows have the model's covariance", {
  fit <- learn(marks)
  rows <- simulate(fit, 20000, seed = 1, predictive = "map")
  expect_equal(cov(rows), solve(fit$precision), tolerance = 0.05)
  expect_error(simulate(fit, 0), "nsim=")
})

test_that("a file is replaced whole, and never emptied in place", {
  path <- tempfile()
  for (write in list(write_model, write_report)) {
    writeLines("old", path)
    reader <- file(path, "r")
    write(learn(marks), path)
    expect_identical(readLines(reader), "old")
    close(reader)
    expect_match(readLines(path), "algebra", all = FALSE)
  }
})

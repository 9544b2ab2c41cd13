test_that("the fit is the maximum-likelihood one", {
  fit <- learn(marks)
  covariance <- cov(marks) * 87 / 88
  is_fitted <- fit$adjacency + diag(5) > 0
  expect_equal(solve(fit$precision)[is_fitted], covariance[is_fitted])
  expect_equal(as.matrix(fit), diag(5) - cov2cor(fit$precision))
  expect_equal(coef(fit)[["algebra--analysis"]], fit$partial_correlations["algebra", "analysis"])

  log_likelihood <- 44 * (log(det(fit$precision)) - 5 * log(2 * pi) - 5)
  expect_equal(AIC(fit), -2 * log_likelihood + 2 * 11)
  expect_equal(BIC(fit), -2 * log_likelihood + log(88) * 11)
  expect_error(logLik(sample_graphs(marks)), "learn")
  expect_equal(as.matrix(learn(marks, sparse = TRUE)$precision), fit$precision)
  expect_identical(nrow(update(fit, max_clique = 2)$edges), 4L)
})

test_that("signed weights add up to the library's expected influence", {
  results <- list(
    learn(iris), sample_graphs(iris), sample_graphs(iris, decomposable = TRUE), learn(Titanic),
    sample_graphs(Titanic), learn(swiss, type = "gaussian")
  )
  for (x in results) {
    expect_equal(unname(rowSums(as.matrix(x))), x$nodes$expected_influence)
  }
  species <- compare_groups(iris, iris$Species, permutations = 5)
  expect_equal(
    unname(rowSums(as.matrix(species, group = "virginica"))),
    subset(species$group_nodes, group == "virginica")$expected_influence
  )
  expect_error(as.matrix(species), "group=.*'setosa'")
})

test_that("igraph and qgraph take a result", {
  skip_if_not_installed("igraph")
  fit <- learn(transform(marks, vectors = -vectors))
  graph <- igraph::as.igraph(fit)
  expect_equal(unname(igraph::betweenness(graph, weights = NA)), c(0, 0, 4, 0, 0))
  expect_equal(unname(igraph::strength(graph)), fit$nodes$strength)
  expect_equal(igraph::E(graph)$signed_weight, fit$edges$strength)
  expect_equal(igraph::V(graph)$predictability, fit$nodes$predictability)
  expect_equal(igraph::ecount(igraph::as.igraph(score_graph(marks, "[]"))), 0)
  # R's igraph has its own copy of the C library, and neither may disturb the other.
  expect_error(igraph::make_ring(-1))
  expect_equal(update(fit)$nodes, fit$nodes)

  skip_if_not_installed("qgraph")
  expect_equal(qgraph::getWmat(as.matrix(fit)), as.matrix(fit))
  picture <- qgraph::qgraph(as.matrix(fit), DoNotPlot = TRUE)
  expect_equal(sort(picture$Edgelist$weight), sort(fit$edges$strength))
  expect_false(any(picture$Edgelist$directed))
})

test_that("the estimator for bootnet gives every column a row, in any resample", {
  expect_equal(do.call(bootnet_estimator, list(marks, verbose = TRUE)), as.matrix(learn(marks)))
  resample <- cbind(constant = 1, marks[rep(1:44, 2), ])
  expect_silent(weights <- bootnet_estimator(resample, max_clique = 3, verbose = FALSE))
  expect_identical(dimnames(weights), list(names(resample), names(resample)))
  expect_true(all(weights["constant", ] == 0) && isSymmetric(weights) && any(weights != 0))

  resample <- marks[c(1:88, rep(which(marks$vectors == 9), 5)), ]
  expect_error(bootnet_estimator(resample), "off the scale")
  expect_equal(
    expect_silent(bootnet_estimator(resample, assume = "independent", verbose = FALSE)),
    as.matrix(quietly(learn(resample, assume = c("independent", "measured"))))
  )
})

test_that("a quiet estimator still stops for codes of missing values", {
  coded <- replace(marks, cbind(1:9 * 9, 2), 999)
  for (rows in list(coded, coded[c(1:88, 1:20), ], as.matrix(coded)[c(1:88, 1:20), ])) {
    expect_error(bootnet_estimator(rows, verbose = FALSE), "999 lies far off the scale")
  }
})

test_that("a regression predicts as lm does", {
  rows <- transform(mtcars, gear = factor(gear, 5:3), am = am == 1, vs = letters[vs + 1])
  forced <- c("gear", "cyl", "am", "vs", "wt")
  fit <- regress(rows, mpg ~ qsec, covariates = forced, type = c(cyl = "discrete"))
  theirs <- lm(reformulate(c("wt + gear + factor(cyl) + am + vs", fit$predictors), "mpg"), rows)
  rows$wt[2] <- rows$gear[3] <- NA
  expect_equal(predict(fit, rows[rev(names(rows))]), predict(theirs, rows))
  expect_equal(predict(fit, rows[5, ]), predict(theirs, rows[5, ]))
  expect_error(predict(fit, rows[names(rows) != "wt"]), "lacks the predictor 'wt'")
  expect_error(predict(fit, transform(rows, vs = "z")), "'vs' of newdata= holds 'z'")
  expect_error(predict(fit, rows, interval = "prediction"), "only newdata")

  both <- regress(iris, cbind(Sepal.Length, Sepal.Width) ~ Petal.Length + Species)
  theirs <- lm(cbind(Sepal.Length, Sepal.Width) ~ Petal.Length + Species, iris)
  expect_equal(predict(both, iris), predict(theirs, iris))
})

test_that("a regression does not predict where its coefficients would mislead", {
  expect_error(predict(regress(cov(marks), "algebra", n = 88), marks), "no intercept")
  scores <- quietly(regress(marks, "algebra", normal_scores = TRUE))
  expect_error(predict(scores, marks), "transformed")
  parts <- quietly(regress(marks + 1, "algebra", compositional = TRUE))
  expect_error(predict(parts, marks), "transformed")
  coded <- replace(marks, cbind(1, 4), -1)
  expect_error(predict(quietly(regress(coded, "algebra", na = -1)), coded), "a code that na=")
})

test_that("every result prints, summarises and plots, and leaves par as it was", {
  pdf(NULL)
  on.exit(dev.off())
  results <- list(
    learn(iris), score_graph(marks, "[]"), sample_graphs(marks), regress(marks, "algebra"),
    compare_groups(iris, "Species", permutations = 5), cross_validate(marks, scores = "bic"),
    cluster_rows(faithful), simulate_data(variables = 5, rows = 5), learn(marks[1:2]),
    learn(marks, around = "mechanics"), learn(marks, strongest = 2)
  )
  before <- par("mar", "mfrow")
  for (x in results) {
    expect_output(print(x), "\\w")
    expect_output(print(summary(x)), "\\w")
    expect_silent(plot(x))
  }
  expect_identical(par("mar", "mfrow"), before)
  expect_output(print(summary(learn(marks))), "marks: 5 variables.*predictability")
  expect_silent(plot(cluster_rows(faithful), faithful))
})

test_that("a plot places every variable, whatever its name", {
  pdf(NULL)
  on.exit(dev.off())
  names <- c("=1+1", "NA", "a, \"b\"", " 007", "'-x")
  fit <- learn(setNames(marks, names))
  places <- plot(fit, groups = c(1, 1, 2, 2, NA), labels = c("NA" = "b"), edge_labels = TRUE)
  expect_identical(rownames(places), names)
  expect_identical(plot(score_graph(setNames(marks, names), "[]"), layout = fit), places)
  expect_error(plot(fit, layout = places[-1, ]), "no place for")
})

test_that("a saved result does everything in a new process", {
  fit <- learn(iris, seed = 1, groups = c(1, 1, 2, 2, 3))
  path <- tempfile()
  saveRDS(fit, path)
  use <- function(x) {
    pdf(NULL)
    on.exit(dev.off())
    list(
      capture.output(summary(x)), plot(x), predict(x, iris), simulate(x, 3, seed = 1), as_dot(x),
      readLines(write_report(x, tempfile())), query(x, "Species")$margins, logLik(x)
    )
  }
  expect_identical(in_new_process((use)(readRDS(path)), use = use, path = path), use(fit))
})

test_that("a result does not hold the rows, however it was called", {
  expect_identical(do.call("learn", list(marks))$call, quote(learn(data = data)))
})

test_that("a result is saved even if it cannot have a model", {
  fit <- unserialize(serialize(quietly(learn(marks + 1, compositional = TRUE)), NULL))
  expect_output(print(fit), "Data")
  expect_error(predict(fit, marks), "compositional=TRUE", class = "chordata_error")
})

test_that("files that cannot be written are errors, and a model's is private", {
  fit <- learn(marks)
  expect_error(write_report(fit, file.path(tempfile(), "a.html")), class = "chordata_io_error")
  expect_error(write_report(regress(marks, "algebra"), tempfile()), "has no report")
  expect_identical(format(file.mode(write_model(fit, tempfile()))), "600")
  expect_error(read_model(as_file(marks)), class = "chordata_data_error")
})

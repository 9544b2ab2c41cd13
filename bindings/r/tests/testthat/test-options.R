test_that("a graph may be given in any form", {
  fit <- learn(marks)
  expect_identical(pairs_of(fit$edges), pairs_of(butterfly))
  forms <- list(
    butterfly, as.matrix(unname(butterfly)), as.data.frame(lapply(butterfly, factor)), fit$edges,
    fit, sample_graphs(marks), fit$model, fit$cliques, as_file(butterfly),
    ~ mechanics * vectors * algebra + algebra:analysis:statistics,
    fit$adjacency, unname(fit$adjacency) > 0, fit$adjacency[5:1, 5:1], fit$precision,
    fit$adjacency * lower.tri(fit$adjacency), as.data.frame(fit$adjacency),
    learn(marks, sparse = TRUE)$adjacency
  )
  if (requireNamespace("igraph", quietly = TRUE)) {
    forms <- c(forms, list(igraph::graph_from_data_frame(butterfly[6:1, ])))
  }
  for (graph in forms) {
    expect_identical(pairs_of(score_graph(marks, graph)$edges), pairs_of(butterfly))
  }
  expect_identical(nrow(score_graph(marks, butterfly[0, ])$edges), 0L)
  expect_false("algebra analysis" %in% pairs_of(learn(marks, forbid = butterfly[4, ])$edges))
})

test_that("a graph that is unclear is refused", {
  for (graph in list(matrix(0, 4, 4), cbind(1:3, 2:4), y ~ a, ~ log(a), cbind("algebra", NA), 3)) {
    expect_error(score_graph(marks, graph), "graph=", class = "chordata_option_error")
  }
  expect_error(score_graph(marks, c("algebra", "algebr")), "'algebr'", class = "chordata_error")
})

test_that("values are written as R writes them", {
  frame <- marks_with(as.character(grade))
  ordered <- marks_with(as.ordered(grade))
  expect_same_fit(frame, ordered, levels = list(extra = c("c", "b", "a")))
  expect_same_fit(frame, ordered, levels = c("c", "b", "a"))
  frame$extra <- paste0(frame$extra, ", x")
  expect_same_fit(frame, ordered, levels = list(extra = c("c, x", "b, x", "a, x")))

  coded <- replace(marks, cbind(1:2, 3), c(82, 77))
  expect_same_fit(coded, replace(marks, cbind(1:2, 3), NA), na = list(algebra = c(82, 77)))
  expect_same_fit(marks, marks, decomposable = FALSE, max_clique = NULL, exclude = character())

  before <- options(OutDec = ",", digits = 3, scipen = -5)
  on.exit(options(before))
  expect_identical(as.double(learn(marks, edge_prior = 1 / 3)$options$edge_prior), 1 / 3)
})

test_that("errors have a class, and name the argument and the user's call", {
  refused <- function(pattern, ...) {
    expect_error(learn(marks, ...), pattern, class = "chordata_option_error")
  }
  refused("max_clique=.*whole number", max_clique = 2.5)
  refused("did you mean max_clique=", max.clique = 2)
  refused("max_clique= takes one value", max_clique = 2:3)
  refused("max_clique= must not be NA", max_clique = NA)
  refused("decomposable= must be TRUE or FALSE", decomposable = "yes")
  refused("folds=.* does not apply", folds = 3)
  refused("given twice", top = 1, top = 2)
  refused("needs its name", 3)
  refused("columns= names no column", columns = character())
  refused("weights= must name a column", weights = 1:3)
  refused("progress= must be", progress = "yes")
  error <- tryCatch(learn(marks, score = "best"), error = identity)
  expect_identical(conditionCall(error), quote(learn(marks, score = "best")))
  expect_error(learn(tempfile()), class = "chordata_io_error")
})

test_that("set.seed governs the default seed, and a stated one leaves the generator alone", {
  draw <- function(seed) {
    set.seed(seed)
    list(simulate_data(variables = 4, rows = 3)$data, learn(marks, bootstrap = 5)$stability)
  }
  expect_identical(draw(1), draw(1))
  expect_false(identical(draw(1)[[1]], draw(2)[[1]]))
  state <- .Random.seed
  learn(marks, seed = 1)
  expect_identical(.Random.seed, state)
})

test_that("the number of threads changes nothing", {
  rows <- simulate_data(variables = 40, rows = 400, seed = 1)$data
  edges <- function(threads) learn(rows, steps = 1e5, seed = 1, threads = threads)$edges
  expect_identical(edges(1), edges(2))
})

test_that("groups, labels and layouts need no files", {
  books <- c("closed", "closed", "open", "open", "open")
  forms <- list(
    books, setNames(factor(books), names(marks))[5:1], split(names(marks), books),
    split(1:5, books), data.frame(names(marks), books)
  )
  for (groups in forms) {
    fit <- learn(marks, groups = groups)
    expect_equal(fit$nodes$bridge_strength[3], sum(as.matrix(fit)[3, 1:2]))
  }
  expect_match(as_dot(learn(marks, labels = paste("Exam", 1:5))), "Exam 3")
  places <- cbind(x = 100 * (1:5), y = c(0, 90, 0, 90, 0))
  pdf(NULL)
  on.exit(dev.off())
  expect_equal(diff(plot(learn(marks, layout_from = places))), diff(places), ignore_attr = TRUE)
})

test_that("a regression takes a formula, and agrees with lm", {
  best <- regress(swiss, Fertility ~ . - Examination, type = "gaussian")
  expect_setequal(best$candidates$name, names(swiss)[-c(1, 3)])
  expect_equal(coef(best), coef(lm(reformulate(best$predictors, "Fertility"), swiss)))
  both <- regress(marks, cbind(analysis, statistics) ~ algebra + vectors)
  expect_equal(coef(both), coef(lm(cbind(analysis, statistics) ~ algebra, marks)))
  expect_equal(
    coef(regress(iris, Petal.Length ~ Species, type = c(Petal.Length = "gaussian"))),
    coef(lm(Petal.Length ~ Species, iris))
  )
  for (formula in c(log(algebra) ~ ., algebra ~ vectors * analysis, ~vectors, algebra ~ . - 1)) {
    expect_error(regress(marks, formula), "formula", class = "chordata_option_error")
  }
})

test_that("every function's options are listed, and no name masks one of R's", {
  expect_true("max_clique" %in% job_options()$name)
  expect_true("permutations" %in% job_options("compare_groups")$name)
  expect_error(job_options("plot"), "job=")
  attached <- c("base", "datasets", "graphics", "grDevices", "methods", "stats", "utils")
  taken <- unlist(lapply(attached, function(package) ls(paste0("package:", package))))
  expect_length(intersect(ls("package:chordata"), taken), 0)
})

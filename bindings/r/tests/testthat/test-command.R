test_that("learn gives the command's result for each example file", {
  for (name in c("marks.csv", "frets.csv", "house_votes84.csv")) {
    path <- example_file(name)
    json <- command_json("learn", path, "--seed", "7")
    expect_as_command(quietly(learn(read.csv(path), seed = 7)), json)
    expect_as_command(quietly(learn(path, seed = 7)), json)
  }
  for (name in c("reinis_counts.csv", "rochdale_counts.csv")) {
    path <- example_file(name)
    json <- command_json("learn", path, "--counts", "Freq")
    expect_as_command(quietly(learn(read.csv(path), counts = "Freq", seed = 1)), json)
  }
  expect_identical(marks, read.csv(example_file("marks.csv")))
})

test_that("types are guessed as the command guesses them", {
  rows <- simulate_data(variables = 8, rows = 1500, effect = 0.6, seed = 3)$data
  words <- as.data.frame(lapply(rows, function(x) ifelse(x > median(x), "yes", "no")))
  scale <- c("never", "rarely", "sometimes", "often", "always")
  mixed <- data.frame(
    id = seq_len(1500), habit = as.character(cut(rows[[1]], 5, scale)),
    rating = as.integer(cut(rows[[2]], 4)), answer = words[[3]], round(rows[4:6], 3)
  )
  mixed$answer[1:20] <- ""
  mixed$habit[11:40] <- c("?", "N/A", ".")
  for (frame in list(words, as.data.frame(words == "yes"), mixed)) {
    path <- as_file(frame)
    expect_as_command(quietly(learn(read.csv(path), seed = 1)), command_json("learn", path))
  }
})

test_that("every other job gives the command's result", {
  path <- example_file("marks.csv")
  expect_as_command(
    learn(marks, bootstrap = 20, seed = 5),
    command_json("learn", path, "--bootstrap", "20", "--seed", "5")
  )
  expect_as_command(
    score_graph(marks, ~ algebra * vectors),
    command_json("score", path, "--graph", "[algebra vectors]")
  )
  expect_as_command(
    sample_graphs(marks, method = "chain", steps = 200000, seed = 2),
    command_json("sample", path, "--method", "chain", "--steps", "200000", "--seed", "2")
  )
  json <- command_json("cross-validate", path, "--scores", "ebec,bic", "--seed", "3")
  expect_as_command(cross_validate(marks, scores = c("ebec", "bic"), seed = 3), json)
  expect_as_command(cross_validate(path, scores = c("ebec", "bic"), seed = 3), json)

  path <- example_file("cement.csv")
  expect_as_command(
    regress(read.csv(path), "y", seed = 1), command_json("regress", path, "--response", "y")
  )
  expect_as_command(cluster_rows(faithful, seed = 1), command_json("cluster", as_file(faithful)))
  expect_as_command(
    compare_groups(iris, "Species", permutations = 10, seed = 1),
    command_json("compare", as_file(iris), "--by", "Species", "--permutations", "10")
  )
  expect_equal(
    simulate_data(variables = 6, rows = 20, seed = 4)$data,
    read.csv(text = command("simulate", "--variables", "6", "--rows", "20", "--seed", "4")),
    tolerance = 1e-5
  )
})

test_that("models pass to and from the command, and answer alike", {
  path <- example_file("marks.csv")
  fit <- learn(marks, seed = 1)
  ours <- write_model(fit, tempfile())
  theirs <- tempfile()
  command("learn", path, "--model", theirs)
  expect_identical(readLines(ours), readLines(theirs))

  model <- read_model(theirs)
  expect_output(print(model), "read from")
  expect_as_command(
    predict(model, marks, "algebra", type = "result"),
    command_json("predict", ours, path, "--target", "algebra")
  )
  expect_as_command(
    query(model, c("algebra", "vectors"), list(mechanics = 50)),
    command_json("predict", ours, "--query", "algebra,vectors", "--given", "mechanics=50")
  )
  expect_equal(
    simulate(model, 5, seed = 2),
    read.csv(text = command("simulate", ours, "--rows=5", "--seed=2")),
    tolerance = 1e-5, ignore_attr = "seed"
  )
})

test_that("the picture and the report's style and scripts are the command's", {
  path <- example_file("marks.csv")
  fit <- learn(marks, seed = 1)
  expect_identical(strsplit(as_dot(fit), "\n")[[1]], command("learn", path, "--dot", "-"))
  part <- function(lines, tag) {
    first <- max(grep(sprintf("<%s>", tag), lines)) + 1
    lines[first:(max(grep(sprintf("</%s>", tag), lines)) - 1)]
  }
  ours <- readLines(write_report(fit, tempfile()))
  theirs <- command("learn", path, "--report", "-")
  expect_identical(part(ours, "style"), part(theirs, "style"))
  expect_identical(part(ours, "script"), part(theirs, "script"))
})

test_that("haven's columns are read as the command reads their file", {
  skip_if_not_installed("haven")
  codes <- as.double(grade)
  frame <- marks_with(haven::labelled(
    replace(codes, 1:4, haven::tagged_na("a")), c(north = 1, east = 2, south = 3)
  ))
  frame$vectors <- haven::labelled(as.double(frame$vectors), c(lowest = 9))
  frame$day <- as.Date("2020-01-01") + (1:88)^2 %% 97
  stata <- tempfile(fileext = ".dta")
  haven::write_dta(frame, stata)
  expect_as_command(quietly(learn(haven::read_dta(stata), seed = 1)), command_json("learn", stata))
  for (type in c("ordinal", "gaussian")) {
    expect_as_command(
      quietly(learn(haven::read_dta(stata), type = c(extra = type), seed = 1)),
      command_json("learn", stata, "--type", paste0("extra=", type))
    )
  }

  spss <- tempfile(fileext = ".sav")
  haven::write_sav(path = spss, marks_with(haven::labelled_spss(
    replace(codes, 1:4, c(9, 9, -1, -2)), c(north = 1, east = 2, south = 3, refused = 9),
    na_values = 9, na_range = c(-5, -1)
  )))
  json <- command_json("learn", spss)
  # The file calls the column ordinal, and haven drops that.
  expect_message(learn(haven::read_sav(spss)), "extra = \"ordinal\"", class = "chordata_note")
  for (user_na in c(FALSE, TRUE)) {
    frame <- haven::read_sav(spss, user_na = user_na)
    expect_as_command(quietly(learn(frame, type = c(extra = "ordinal"), seed = 1)), json)
  }
})

open_sessions <- function() {
  gc()
  .Call(asNamespace("chordata")$C_session_count)
}

# It would take many minutes, unless it is stopped.
endless <- function(progress) {
  learn(chordata::marks, bootstrap = 1e5, progress = progress)
}

test_that("whatever leaves a callback stops the job and frees it", {
  before <- open_sessions()
  now_open <- function() .Call(asNamespace("chordata")$C_session_count)

  expect_error(endless(function(...) stop("enough")), "enough")
  expect_identical(now_open(), before)

  interrupt <- function(...) tools::pskill(Sys.getpid(), tools::SIGINT)
  expect_identical(tryCatch(endless(interrupt), interrupt = function(i) "stopped"), "stopped")
  expect_identical(now_open(), before)

  in_search <- function(stage, done, best_score) if (!is.na(done) && done > 0) stop("midway")
  expect_error(endless(in_search), "midway")
  expect_error(endless(function(...) numeric(2^50)), "allocate|too large")
  expect_s3_class(tryCatch(learn(marks_with(1)), message = identity), "chordata_note")
  expect_error(learn(marks, max_clique = 0), class = "chordata_error")
  expect_identical(now_open(), before)

  settings <- options(warn = 2)
  on.exit(options(settings))
  expect_error(learn(marks, na = -1), "-1")
  expect_identical(now_open(), before)
  expect_identical(pairs_of(learn(marks)$edges), pairs_of(butterfly))
})

test_that("a result holds its session until it is collected or saved", {
  before <- open_sessions()
  fit <- learn(marks)
  expect_identical(open_sessions(), before + 1L)
  rm(fit)
  expect_identical(open_sessions(), before)
  fit <- learn(marks)
  serialize(fit, NULL)
  expect_identical(open_sessions(), before)
  expect_output(print(fit), "algebra")
})

test_that("a callback may run another job", {
  inner <- NULL
  outer <- learn(marks, seed = 1, progress = function(...) inner <<- learn(marks, seed = 1))
  expect_identical(inner$edges, outer$edges)
})

test_that("notes are messages and warnings are warnings, and the result keeps both", {
  expect_warning(
    expect_message(fit <- learn(marks_with(1), na = -1), "'extra'", class = "chordata_note"),
    class = "chordata_warning"
  )
  expect_setequal(fit$notes$is_warning, c(TRUE, FALSE))
})

test_that("the meter shows a stage only after its delay, and erases it", {
  shown <- function(delay) {
    meter <- asNamespace("chordata")$progress_meter(TRUE, delay)
    paste(collapse = "", capture.output(type = "message", {
      meter$update("searching", 0.5, -12.345)
      meter$clear()
    }))
  }
  expect_match(shown(0), "^\rsearching, 50%, [0-9]+ s, best score -12.3.\r\r +\r$")
  expect_identical(shown(Inf), "")
})

test_that("the C code protects what it allocates", {
  session <- .Call(asNamespace("chordata")$C_session_open)
  call_c <- function(name, ...) .Call(asNamespace("chordata")[[name]], session, ...)
  call_c("C_input_table", lapply(marks[1:3], as.double), "marks")
  call_c("C_input_data", NULL, NULL)
  call_c("C_session_run", "learn", NULL, NULL)
  expected <- call_c("C_members_of_result", Inf)
  gctorture2(15)
  members <- call_c("C_members_of_result", Inf)
  gctorture(FALSE)
  expect_identical(members, expected)
})

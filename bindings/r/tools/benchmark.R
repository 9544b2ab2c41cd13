# Usage: Rscript bindings/r/tools/benchmark.R
# What a call on the marks costs beyond the library's own time, in milliseconds of processor time.
library(chordata)
internal <- asNamespace("chordata")
columns <- lapply(marks, as.double)

library_alone <- function(job, ...) {
  options <- c(...)
  session <- .Call(internal$C_session_open)
  for (name in names(options)) .Call(internal$C_options_set, session, name, options[[name]])
  .Call(internal$C_input_table, session, columns, "marks")
  .Call(internal$C_input_data, session, NULL, NULL)
  .Call(internal$C_session_run, session, job, NULL, NULL)
  .Call(internal$C_session_close, session)
}

# The least of several rounds, since other work on the machine only adds to it.
milliseconds <- function(run, calls = 100L) {
  min(replicate(5L, sum(system.time(for (i in seq_len(calls)) run())[1:2]))) * 1000 / calls
}

graph <- "[mechanics vectors algebra][algebra analysis statistics]"
times <- rbind(
  learn = c(
    package = milliseconds(function() learn(marks, seed = 1, threads = 1)),
    library = milliseconds(function() library_alone("learn", seed = "1", threads = "1"))
  ),
  score_graph = c(
    milliseconds(function() score_graph(marks, graph)),
    milliseconds(function() library_alone("score", graph = graph))
  )
)
print(round(cbind(times, beyond = times[, "package"] - times[, "library"]), 2L))

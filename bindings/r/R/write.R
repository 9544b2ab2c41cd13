# Outputs for other programs and other people.

as_dot <- function(x, tree = FALSE) {
  if (isTRUE(tree)) output_text(x, "tree-dot", "junction tree") else output_text(x, "dot", "graph")
}

write_report <- function(x, file) {
  write_text(output_text(x, "report"), file, is_private = FALSE)
}

# A model holds the counts and means of small groups of rows, and nothing says who may see those.
write_model <- function(x, file) {
  write_text(output_text(x, "model"), file, is_private = TRUE)
}

write_text <- function(text, file, is_private) {
  session <- .Call(C_session_open)
  on.exit(.Call(C_session_close, session))
  .Call(C_outputs_write, session, text, as_path(file, "file="), is_private)
  invisible(file)
}

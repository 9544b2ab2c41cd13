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
  path <- as_path(file, "file=")
  force(text) # before the file is emptied
  if (is_private) {
    mask <- Sys.umask("077")
    on.exit(Sys.umask(mask))
  }
  write <- function() {
    connection <- file(path, "wb", raw = TRUE)
    on.exit(close(connection))
    writeBin(charToRaw(text), connection)
  }
  # R only warns of a full disk.
  problem <- tryCatch(write(), warning = identity, error = identity)
  if (inherits(problem, "condition")) {
    fail("io", "cannot write file=%s: %s", quoted(file), conditionMessage(problem))
  }
  invisible(file)
}

# Strings and numbers as the library takes them.

is_string <- function(x) {
  is.character(x) && length(x) == 1L && !is.na(x)
}

# enc2utf8() alone would turn a byte that it cannot translate into text such as "<e9>".
as_utf8 <- function(x, what) {
  encodings <- Encoding(x)
  x[encodings == "latin1"] <- enc2utf8(x[encodings == "latin1"])
  if (!l10n_info()[["UTF-8"]]) {
    translated <- iconv(x, from = "", to = "UTF-8")
    native <- encodings == "unknown" & !is.na(translated)
    x[native] <- translated[native]
  }
  invalid <- which(!validUTF8(x))
  if (length(invalid) > 0L) {
    fail(
      "data", "%s holds text in an unknown encoding, such as %s; declare it with Encoding()",
      what, quoted(iconv(x[invalid[1L]], "UTF-8", "UTF-8", sub = "byte"))
    )
  }
  Encoding(x) <- "UTF-8"
  x
}

# Numbers get the digits to read back exactly, whatever options() say.
as_text <- function(x, what) {
  if (!is.numeric(x)) {
    return(as_utf8(as.character(x), what))
  }
  x <- as.double(x)
  text <- sprintf("%.15g", x)
  text[is.na(x)] <- NA
  inexact <- which(as.double(text) != x)
  text[inexact] <- sprintf("%.17g", x[inexact])
  text
}

as_path <- function(file, what) {
  if (!is_string(file) || !nzchar(file)) {
    fail("option", "%s must be one file name", what)
  }
  enc2native(path.expand(file))
}

\name{write_report}
\alias{write_report}
\alias{as_dot}
\alias{write_model}
\alias{read_model}
\title{Reports, Graphviz and Model Files}
\description{
\code{write_report} writes one HTML page, which needs no other file, with the network, charts, tables
and a description of the methods. \code{as_dot} gives the picture in the language of Graphviz. The
job's options for pictures, such as \code{groups}, shape both.

\code{write_model} and \code{read_model} exchange models with the command and with Python. Within R,
\code{\link{saveRDS}} keeps the whole result.
}
\usage{
write_report(x, file)

as_dot(x, tree = FALSE)

write_model(x, file)

read_model(file)
}
\arguments{
\item{x}{a result.}
\item{file}{the name of a file.}
\item{tree}{whether to draw the junction tree in place of the graph.}
}
\details{
A model holds the counts and means of small groups of rows, so a new model file is readable by its
owner alone. \code{\link{Sys.chmod}} shares it.
}
\value{
\code{as_dot} gives a string, and \code{read_model} a model for
\code{\link[=predict.chordata_model]{predict}} and its kin. The others give \code{file}, invisibly.
}
\examples{
fit <- learn(marks)
cat(as_dot(fit, tree = TRUE))

page <- write_report(fit, tempfile(fileext = ".html"))
if (interactive()) browseURL(page)

model <- read_model(write_model(fit, tempfile(fileext = ".json")))
predict(model, head(marks), target = "algebra")
}
\keyword{IO}

\name{score_graph}
\alias{score_graph}
\title{Score and Fit a Stated Graph}
\description{Fits a graph that you state, and gives its score, likelihood and deviance. Few fits
take random choices, so the option \code{seed} is 1 unless given, whatever \code{set.seed} says.}
\usage{
score_graph(data, graph = NULL, ..., n = NULL, progress = interactive())
}
\arguments{
\item{data}{\dataArgument}
\item{graph}{a formula of cliques, pairs of names, an adjacency matrix, an \pkg{igraph} graph or a
result; see \code{\link{job_options}}. It is needed unless \code{naive_bayes} is given.}
\item{n}{\nArgument}
\item{\dots}{\dotsArgument}
\item{progress}{\progressArgument}
}
\value{A list like that of \code{\link{learn}}, without the elements about the search.}
\section{Options}{
\Sexpr[stage=build,results=rd]{chordata:::options_rd("score_graph", except = c("file", "columns"))}
Those that choose and clean the columns are listed in \code{\link{chordata-data}}.
}
\examples{
butterfly <- score_graph(marks, ~ mechanics * vectors * algebra +
                           algebra * analysis * statistics)
star <- score_graph(marks, cbind("algebra", setdiff(names(marks), "algebra")))
BIC(butterfly, star)
}
\keyword{multivariate}

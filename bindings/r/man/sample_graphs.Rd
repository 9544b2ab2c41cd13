\name{sample_graphs}
\alias{sample_graphs}
\title{Posterior Probabilities of Edges and Graphs}
\description{
Finds the probability of each edge and the most probable graphs: exactly for a few variables, and
otherwise by Markov chains.
}
\usage{
sample_graphs(data, ..., n = NULL, seed = NULL, progress = interactive())
}
\arguments{
\item{data}{\dataArgument}
\item{n}{\nArgument}
\item{\dots}{\dotsArgument}
\item{seed}{\seedArgument}
\item{progress}{\progressArgument}
}
\value{
A list, with the methods in \code{\link{chordata-results}}. Where a method needs one graph, it takes
the edges that are more probable than not. Predictions average over the kept graphs.
\item{edges}{a data frame of each pair's \code{probability}, its Monte Carlo \code{standard_error},
and its \code{strength} averaged over the graphs.}
\item{adjacency}{the probabilities, as a matrix.}
\item{median_edges, nodes}{the edges that are more probable than not, and the centralities in their
graph.}
\item{graphs}{the most probable graphs.}
\item{kept_graphs}{graphs drawn from the posterior.}
\item{converged}{whether the chains agree.}
}
\section{Options}{
\Sexpr[stage=build,results=rd]{chordata:::options_rd("sample_graphs", except = c("file", "columns"))}
Those that choose and clean the columns are listed in \code{\link{chordata-data}}.
}
\examples{
posterior <- sample_graphs(marks)
round(posterior$adjacency, 2)
plot(posterior)
}
\keyword{multivariate}

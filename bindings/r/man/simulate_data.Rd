\name{simulate_data}
\alias{simulate_data}
\title{Simulate Data from a Random Graph}
\description{
Draws a random graph, a model for it, and rows from that model. To draw from a fitted model, use
\code{\link[=simulate.chordata_model]{simulate}}.
}
\usage{
simulate_data(..., seed = NULL, progress = interactive())
}
\arguments{
\item{\dots}{\dotsArgument}
\item{seed}{\seedArgument}
\item{progress}{\progressArgument}
}
\value{
A list, with the methods for networks in \code{\link{chordata-results}}.
\item{data}{the rows, as a data frame.}
\item{edges}{the true edges, as a data frame.}
}
\section{Options}{
\Sexpr[stage=build,results=rd]{chordata:::options_rd("simulate_data")}
}
\examples{
truth <- simulate_data(variables = 12, rows = 500)
fit <- learn(truth$data)
pairs <- upper.tri(fit$adjacency)
table(true = as.matrix(truth)[pairs], found = fit$adjacency[pairs])
}
\keyword{datagen}

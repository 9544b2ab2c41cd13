\name{cross_validate}
\alias{cross_validate}
\title{Compare Scores on Held-Out Rows}
\description{
Learns without each fold of the rows in turn, and ranks the scores and predictive distributions by
how well they predict it.
}
\usage{
cross_validate(data, ..., seed = NULL, progress = interactive())
}
\arguments{
\item{data}{\dataArgument}
\item{\dots}{\dotsArgument}
\item{seed}{\seedArgument}
\item{progress}{\progressArgument}
}
\value{
A list with methods for \code{print}, \code{summary} and \code{plot}.
\item{comparison}{a data frame of each score and predictive, best first, with its mean
log-likelihood, the difference from the best, and the standard error of that difference.}
\item{score_name, predictive}{the best.}
}
\section{Options}{
\Sexpr[stage=build,results=rd]{chordata:::options_rd("cross_validate", except = c("file", "columns"))}
Those that choose and clean the columns are listed in \code{\link{chordata-data}}.
}
\examples{
held_out <- cross_validate(marks, scores = c("ebec", "bic"))
held_out$comparison
plot(held_out)
}
\keyword{multivariate}

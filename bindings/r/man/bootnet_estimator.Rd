\name{bootnet_estimator}
\alias{bootnet_estimator}
\title{A Custom Estimator for bootnet}
\description{
Runs \code{\link{learn}}, and returns the matrix of weights that the package \pkg{bootnet} expects of
the argument \code{fun} of its \code{estimateNetwork} and \code{bootnet}.
}
\usage{
bootnet_estimator(data, ..., verbose = TRUE)
}
\arguments{
\item{data}{a data frame or a matrix.}
\item{\dots}{options of \code{\link{learn}}.}
\item{verbose}{whether to give notes. \pkg{bootnet} turns it off for its resamples, whose repeated
rows can look like dependent rows or codes for missing values. So with \code{FALSE}, data that fail
those checks are still used if their distinct rows pass.}
}
\details{
\preformatted{network <- bootnet::estimateNetwork(marks, fun = chordata::bootnet_estimator)
resamples <- bootnet::bootnet(network, nBoots = 1000)}
The option \code{bootstrap} of \code{\link{learn}} gives the same kinds of interval and test without
\pkg{bootnet}.
}
\value{
A symmetric matrix of signed weights, with a row for every column of \code{data}. A column that was
left out, as a constant one is, has zeros.
}
\examples{
bootnet_estimator(marks)
}
\keyword{multivariate}

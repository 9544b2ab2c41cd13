\name{chordata-results}
\alias{chordata-results}
\alias{print.chordata}
\alias{summary.chordata}
\alias{logLik.chordata}
\alias{nobs.chordata}
\alias{coef.chordata_network}
\alias{coef.chordata_regress}
\alias{as.matrix.chordata_network}
\alias{as.igraph.chordata_network}
\title{Methods for Results}
\description{
A result is a list of vectors, data frames and matrices, named as in the command's JSON. It can be
saved with \code{\link{saveRDS}}, and every method works on the copy. It holds the fitted model, but
not the rows.
}
\usage{
\method{print}{chordata}(x, ...)
\method{summary}{chordata}(object, ...)
\method{logLik}{chordata}(object, ...)
\method{nobs}{chordata}(object, ...)
\method{coef}{chordata_network}(object, group = NULL, ...)
\method{coef}{chordata_regress}(object, ...)
\method{as.matrix}{chordata_network}(x, group = NULL, ...)
\method{as.igraph}{chordata_network}(x, group = NULL, ...)
}
\arguments{
\item{x, object}{a result.}
\item{group}{for a result of \code{\link{compare_groups}}, the group whose network is meant.}
\item{\dots}{not used.}
}
\details{
An edge's signed weight is its partial correlation or, for a mutual information \eqn{I},
\eqn{\sqrt{1 - e^{-2I}}}{sqrt(1 - exp(-2 I))} with the edge's sign. An edge that has no sign counts
as positive.

The degrees of freedom of a Gaussian fit count its variances and edges, but not its means. A
log-likelihood is that of the variables as they were modelled, so compare fits only if they have the
same \code{types} and the same columns \code{ranked}.
}
\value{
\code{print} shows the command's summary, and \code{summary} adds the table of variables and the
notes.

\code{logLik} serves \code{\link{AIC}} and \code{\link{BIC}}, for results of \code{\link{learn}} and
\code{\link{score_graph}}.

\code{coef} gives a network's signed weights as a named vector, or a regression's coefficients as
\code{\link{lm}} would.

\code{as.matrix} gives the signed weights with a diagonal of zeros, as \code{qgraph::qgraph} takes
them.

\code{igraph::as.igraph} gives a graph with the columns of \code{edges} and \code{nodes} as
attributes. Its \code{weight} is never negative, since \pkg{igraph} uses it unasked; the sign is in
\code{signed_weight}.
}
\seealso{\code{\link{plot.chordata_network}}, \code{\link{predict.chordata_model}},
\code{\link{write_report}}}
\examples{
fit <- learn(marks)
summary(fit)
coef(fit)
BIC(fit)
round(as.matrix(fit), 2)

if (requireNamespace("igraph", quietly = TRUE)) {
  igraph::articulation_points(igraph::as.igraph(fit))
}
}
\keyword{methods}

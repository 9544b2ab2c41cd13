\name{plot.chordata_network}
\alias{plot.chordata_network}
\alias{plot.chordata_regress}
\alias{plot.chordata_cross_validate}
\alias{plot.chordata_cluster}
\title{Plot a Result}
\description{
Draws a network in base graphics. Positive edges are blue, negative ones red, and those without a
sign grey; the stronger an edge, the wider it is.

For a regression it draws each candidate's probability, filled if it is in the best subset; for a
cross-validation each difference from the best, with one standard error; and for clusters their means
or their rows.
}
\usage{
\method{plot}{chordata_network}(x, layout = x, groups = NULL, labels = NULL,
     edge_labels = FALSE, legend = TRUE, cex = NULL, main = NULL, ...)
\method{plot}{chordata_regress}(x, xlab = "probability of inclusion", ...)
\method{plot}{chordata_cross_validate}(x,
     xlab = "held-out log-likelihood, less the best", ...)
\method{plot}{chordata_cluster}(x, data = NULL, ...)
}
\arguments{
\item{x}{a result.}
\item{layout}{a result whose layout to use, or a matrix of x and y with a row for each variable.}
\item{groups}{what to colour the variables by: a vector named by variable or with an entry for each,
or a named list of the variables in each group. By default, the \code{groups} that the job was given
as an R object.}
\item{labels}{what to write in place of the names, as a vector like \code{groups}.}
\item{edge_labels}{whether to write each edge's signed weight.}
\item{legend}{whether to explain the colours.}
\item{cex}{the size of the labels. By default, the largest at which none overlap.}
\item{main, xlab}{titles.}
\item{data}{the rows that were clustered, to be drawn in their groups' colours.}
\item{\dots}{passed to \code{\link{title}} for a network, and otherwise to the function that draws.}
}
\details{
The options \code{layout}, \code{layout_from}, \code{strongest}, \code{around} and \code{community}
of the job shape this picture, as they do the report.
}
\value{Invisibly, a network's layout as a matrix, and otherwise \code{x}.}
\examples{
fit <- learn(marks)
books <- list(closed = c("mechanics", "vectors"),
              open = c("algebra", "analysis", "statistics"))
places <- plot(fit, groups = books, edge_labels = TRUE)
plot(learn(marks, max_clique = 2), layout = places, main = "The best tree")
}
\keyword{hplot}

\name{learn}
\alias{learn}
\title{Learn the Graph of a Data Set}
\description{
Searches for the undirected graph that best explains the data, and fits it. Two variables are joined
if they are dependent given all the others. The variables may be continuous, ordinal, binary,
discrete or a mixture, and may have missing values. No option is needed.
}
\usage{
learn(data, ..., n = NULL, seed = NULL, progress = interactive())
}
\arguments{
\item{data}{\dataArgument}
\item{n}{\nArgument}
\item{\dots}{\dotsArgument}
\item{seed}{\seedArgument}
\item{progress}{\progressArgument}
}
\value{
A list, with the methods in \code{\link{chordata-results}}. Among its elements are:
\item{edges}{a data frame. \code{strength} is the partial correlation between continuous or ordinal
variables, and otherwise the conditional mutual information in nats, with its \code{sign}.
\code{support} is what the edge adds to the score. \code{weight} puts the size of either strength on
the scale of a correlation. The bootstrap adds each edge's \code{frequency} and interval.}
\item{nodes}{a data frame of each variable's centralities, community and predictability.}
\item{variables, types}{the variables that were used, and how each was modelled.}
\item{left_out}{the columns that were not, with the reasons.}
\item{score, log_likelihood, parameters, deviance}{of the graph.}
\item{model, cliques}{the graph in bracket form, and the cliques of its chordal cover.}
\item{adjacency, precision, partial_correlations}{matrices; the last two for Gaussian and latent
Gaussian fits. Past 2,000 variables, or with \code{sparse = TRUE}, they are sparse ones of the
package \pkg{Matrix}.}
\item{stability, differences, case_dropping}{with \code{bootstrap}: how often each pair was chosen,
tests between edges and between centralities, and how the centralities hold as rows are dropped.}
}
\section{Options}{
\Sexpr[stage=build,results=rd]{chordata:::options_rd("learn", except = c("file", "columns"))}
Those that choose and clean the columns are listed in \code{\link{chordata-data}}.
}
\seealso{\code{\link{plot.chordata_network}}, \code{\link{predict.chordata_model}},
\code{\link{sample_graphs}}}
\examples{
fit <- learn(marks)
fit
fit$edges
plot(fit)

# How stable are the edges?
learn(marks, bootstrap = 50)$stability

# What is known beforehand
learn(marks, forbid = ~ mechanics:algebra, max_clique = 3)$model

# A contingency table, and a covariance matrix
learn(Titanic)$model
learn(cov(marks), n = 88)$model
}
\keyword{multivariate}

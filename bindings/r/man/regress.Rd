\name{regress}
\alias{regress}
\alias{predict.chordata_regress}
\title{Choose the Predictors of a Linear Regression}
\description{
Finds the best subset of predictors for one or several responses, and fits it.
}
\usage{
regress(data, response, ..., n = NULL, seed = NULL, progress = interactive())

\method{predict}{chordata_regress}(object, newdata, ...)
}
\arguments{
\item{data}{a data frame, a matrix or the name of a text file; see \code{\link{chordata-data}}.}
\item{response}{the names of the columns to explain, when all others are candidates; or a formula of
plain names, such as \code{y ~ a + b} or \code{cbind(y, z) ~ . - a}.}
\item{n}{\nArgument}
\item{\dots}{\dotsArgument}
\item{seed}{\seedArgument}
\item{progress}{\progressArgument}
\item{object}{a result of \code{regress}.}
\item{newdata}{a data frame or a matrix that has the chosen predictors.}
}
\value{
A list with methods for \code{print}, \code{summary}, \code{plot} and \code{coef}.
\item{predictors}{the best subset.}
\item{coefficients}{a data frame of its estimates. Their standard errors take the subset as given.
Each \code{level} of a factor, ordered or not, is measured against its \code{reference}.}
\item{candidates, subsets}{data frames of each candidate and of the best subsets, with their
probabilities in the column \code{share}.}
\item{responses}{a data frame of each response's R-squared and residual standard deviation.}

\code{predict} gives the means by the best subset, as for \code{\link{lm}}: a vector, or a matrix for
several responses, with \code{NA} where a predictor is missing. It refuses a fit to a covariance
matrix, to normal scores or to compositions.
}
\section{Options}{
\Sexpr[stage=build,results=rd]{chordata:::options_rd("regress", except = c("file", "columns"))}
Those that choose and clean the columns are listed in \code{\link{chordata-data}}.
}
\examples{
best <- regress(swiss, Fertility ~ .)
coef(best)
predict(best, head(swiss))
plot(best)
}
\keyword{regression}

\name{predict.chordata_model}
\alias{predict.chordata_model}
\alias{impute}
\alias{query}
\alias{simulate.chordata_model}
\title{Predict, Impute, Query and Simulate}
\description{
A fitted graph is a joint distribution, so any variable can be predicted from whichever others a row
has. Inference is exact.
}
\usage{
\method{predict}{chordata_model}(object, newdata, target = NULL,
        type = c("response", "prob", "log_likelihood", "result"), ...,
        progress = interactive())

impute(object, newdata, ..., progress = interactive())

query(object, variables, given = NULL, ...)

\method{simulate}{chordata_model}(object, nsim = 1, seed = NULL, ...)
}
\arguments{
\item{object}{a result of \code{\link{learn}}, \code{\link{score_graph}} or
\code{\link{sample_graphs}}, or a model from \code{\link{read_model}}.}
\item{newdata}{a data frame or a matrix. Its columns are matched to the variables by name, and its
levels by their labels.}
\item{target}{the variable to hide in each row and predict from the rest. For
\code{type = "response"} it may be several, and by default is each in turn.}
\item{type}{what to return; see below.}
\item{variables}{the names of the variables whose distribution is wanted.}
\item{given}{a named list of the values that are known.}
\item{nsim}{the number of rows to draw.}
\item{\dots}{\dotsArgument}
\item{seed}{\seedArgument}
\item{progress}{\progressArgument}
}
\value{
\code{predict} gives, by \code{type}:
\describe{
\item{\code{"response"}}{the target's mean or most probable level in each row; for several targets, a
data frame of them.}
\item{\code{"prob"}}{a matrix of the probability of each of the target's levels.}
\item{\code{"log_likelihood"}}{that of the values in each row.}
\item{\code{"result"}}{a list with the \code{rmse} or \code{accuracy}, the data frame
\code{predictions} with their standard deviations, and the data frame \code{gaps} with the estimate
and uncertainty of each missing value.}
}
\code{impute} gives \code{newdata} with each missing value replaced by its mean or most probable
level, and with any variables that it lacked. A labelled column that is filled becomes a plain one.

\code{query} gives a list with the data frame \code{margins}, and \code{joint} or \code{correlations}
where they apply.

\code{simulate} gives a data frame, with its seed as the attribute \code{"seed"}.
}
\section{Options}{
\Sexpr[stage=build,results=rd]{chordata:::options_rd("predict", c("predictive", "score", "memory"))}
}
\examples{
fit <- learn(marks[1:70, ])
predict(fit, marks[71:75, ], target = "algebra")
query(fit, "algebra", given = list(mechanics = 50, statistics = 20))
simulate(fit, 3)

flowers <- learn(iris)
round(predict(flowers, iris[c(1, 71, 150), ], "Species", type = "prob"), 2)

air <- airquality[1:4]
head(impute(learn(air, assume = "independent"), air))
}
\keyword{models}

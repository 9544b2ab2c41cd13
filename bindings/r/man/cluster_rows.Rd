\name{cluster_rows}
\alias{cluster_rows}
\title{Divide Rows into Gaussian Groups}
\description{Divides the rows into Gaussian groups, and chooses how many there are.}
\usage{
cluster_rows(data, ..., seed = NULL, progress = interactive())
}
\arguments{
\item{data}{a data frame, a matrix or the name of a text file; see \code{\link{chordata-data}}.}
\item{\dots}{\dotsArgument}
\item{seed}{\seedArgument}
\item{progress}{\progressArgument}
}
\value{
A list with methods for \code{print}, \code{summary} and \code{plot}.
\item{groups}{the number of groups.}
\item{assignments}{each row's group.}
\item{memberships}{a data frame that adds the certainty of each.}
\item{components}{a data frame of each group's size, mean and covariance.}
}
\section{Options}{
\Sexpr[stage=build,results=rd]{chordata:::options_rd("cluster_rows", except = c("file", "columns"))}
Those that choose and clean the columns are listed in \code{\link{chordata-data}}.
}
\examples{
eruptions <- cluster_rows(faithful)
table(eruptions$assignments)
plot(eruptions, faithful)
}
\keyword{cluster}

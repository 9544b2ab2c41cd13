\name{compare_groups}
\alias{compare_groups}
\title{Compare the Networks of Groups}
\description{
Learns a graph for each group of rows, and tests by permutation whether they differ.
}
\usage{
compare_groups(data, by, ..., seed = NULL, progress = interactive())
}
\arguments{
\item{data}{a data frame, a matrix or the name of a text file; see \code{\link{chordata-data}}.}
\item{by}{the name of the column that says which group each row is in, or a vector that does.}
\item{\dots}{\dotsArgument}
\item{seed}{\seedArgument}
\item{progress}{\progressArgument}
}
\value{
A list, with the methods in \code{\link{chordata-results}}. Its plot has a panel for each group.
\item{p_value, largest_difference}{the test of whether any edge differs.}
\item{strength_p_value, strength_difference}{the test of the networks' total strengths.}
\item{edges, node_tests}{data frames of the tests of each edge and each centrality.}
\item{groups, group_edges, group_nodes}{data frames of each group's size, edges and centralities.}
}
\section{Options}{
\Sexpr[stage=build,results=rd]{chordata:::options_rd("compare_groups", except = c("file", "columns"))}
Those that choose and clean the columns are listed in \code{\link{chordata-data}}.
}
\examples{
species <- compare_groups(iris, by = "Species", permutations = 50)
species$edges
plot(species)
as.matrix(species, group = "setosa")
}
\keyword{htest}

\name{job_options}
\alias{job_options}
\title{The Options of a Job}
\description{
Lists the options that a function takes in its \code{\dots}. They are those of the command, so
\code{--max-clique 3} is \code{max_clique = 3}.
}
\usage{
job_options(job = "learn")
}
\arguments{
\item{job}{the name of a function, such as \code{"learn"}, \code{"sample_graphs"} or
\code{"predict"}.}
}
\section{Writing values}{
\code{NULL} keeps an option's default. A string in the command's own form always works, and so do
these:
\describe{
\item{a switch}{\code{TRUE} or \code{FALSE}.}
\item{A,B}{a vector: \code{exclude = c("id", "site")}.}
\item{[COLUMNS=]VALUE, A=X}{a value for all columns, or a vector or list named by column:
\code{type = c(grade = "ordinal")}, \code{na = list(q1 = c(8, 9))},
\code{levels = list(size = c("S", "M", "L"))}.}
\item{COLUMN}{a column's name. \code{weights}, \code{counts}, \code{by} and \code{paired} also take a
vector with a value for each row.}
\item{EDGES}{a data frame or matrix with two columns of names, or with the columns \code{from} and
\code{to}; an adjacency matrix, where what is not 0 is an edge; a formula of cliques, such as
\code{~ a * b * c + c * d}, or a list of them; an \pkg{igraph} graph; or a former result. A matrix or
graph without names stands for the data's columns, in order.}
\item{\code{groups}, \code{labels}}{a vector named by variable, or with an entry for each column; a
data frame of two columns; or a named list of the variables in each group.}
\item{\code{layout_from}}{a former result, or a matrix of x and y in points, such as
\code{\link[=plot.chordata_network]{plot}} returns.}
}
}
\value{
A data frame with each option's \code{name}, \code{topic}, \code{kind}, the form of its \code{value},
its \code{default} and its \code{help}.
}
\examples{
subset(job_options("learn"), topic == "constraints", c(name, help))
}
\keyword{utilities}

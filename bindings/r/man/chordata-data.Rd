\name{chordata-data}
\alias{chordata-data}
\title{How Data Are Read}
\description{What the argument \code{data} may be, and how each kind of column is modelled.}
\section{Data}{
\describe{
\item{a data frame or a matrix}{has a row for each observation. Columns need names of their own;
those of a matrix that has none are \code{V1}, \code{V2} and so on.}
\item{a \code{table}, \code{xtabs} or \code{ftable}}{is a contingency table, as is an array of three
or more dimensions.}
\item{a covariance or correlation matrix}{needs \code{n}, the number of observations. A list with
\code{cov} and \code{n.obs}, as from \code{\link{cov.wt}}, needs nothing more.}
\item{the name of a text file}{is read as by the command. A long file of numbers is then not held in
memory.}
}
}
\section{Columns}{
\describe{
\item{numbers}{are continuous; or binary with two values, or ordinal with up to 11 whole ones. That
includes \code{integer64} and \code{difftime}. An infinite value is an error.}
\item{factors}{are discrete. Unused levels are dropped. The level \code{NA} that \code{\link{addNA}}
makes is the category \code{"(missing)"}.}
\item{ordered factors}{are ordinal.}
\item{logicals}{are binary.}
\item{strings}{are discrete, or ordinal if they are the words of a usual rating scale. A column that
is mostly numbers is an error unless its \code{type} is stated, since it is usually one that
\code{read.csv} could not convert.}
\item{labelled columns of \pkg{haven}}{are their labels if every value has one, and otherwise their
numbers. \code{type} takes the codes with \code{"gaussian"}, and the labels in the order of the codes
with \code{"ordinal"}. User-defined and tagged missing values are missing. \pkg{haven} does not keep
the measurement levels of SPSS, which the command heeds, so state \code{type} where they matter.}
\item{dates and times}{are left out with a note, unless an option names them.}
\item{matrices and data frames}{become several columns, named as \code{print} names them.}
\item{lists}{are an error unless they are excluded.}
}
\code{NA}, \code{NaN} and blank strings are missing values, and so are strings such as \code{"?"} and
\code{"N/A"}, as in a file. A factor's level of that kind, and the string \code{"NA"}, stay levels,
with a warning, until the option \code{na} names them. Rows with missing values are kept, except by
\code{\link{regress}} and \code{\link{cluster_rows}}. Under \code{lags}, a row that is all \code{NA} is
the empty row that separates two series.

Identifiers, constant columns and columns that others determine are left out with a note, and listed
in the result's \code{left_out}. A stated \code{type} keeps all but the constant ones.
}
\section{Options for columns}{
\Sexpr[stage=build,results=rd]{chordata:::options_rd("learn", "columns")}
}
\section{Options for rows and files}{
\code{na}, \code{counts} and \code{weights} apply to data frames too.
\Sexpr[stage=build,results=rd]{chordata:::options_rd("learn", "file")}
}
\examples{
fit <- learn(esoph, counts = "ncases", exclude = "ncontrols")
fit$variables

fit <- learn(mtcars, type = c(cyl = "ordinal", am = "binary"))
setNames(fit$types, fit$variables)
}
\keyword{documentation}

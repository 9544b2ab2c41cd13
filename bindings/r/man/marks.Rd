\name{marks}
\alias{marks}
\docType{data}
\title{Examination Marks in Five Subjects}
\description{The marks, out of 100, of 88 students in five examinations in mathematics.}
\usage{marks}
\format{
A data frame with 88 rows and the integer columns \code{mechanics}, \code{vectors}, \code{algebra},
\code{analysis} and \code{statistics}.
}
\source{
Mardia, Kent and Bibby (1979), \emph{Multivariate Analysis}; by way of the package \pkg{ggm} 2.5,
which is under the GPL-2.
}
\examples{
plot(learn(marks))
}
\keyword{datasets}

\name{chordata-package}
\alias{chordata-package}
\alias{chordata}
\docType{package}
\title{Learn Graphical Models from Data}
\description{
Finds which variables depend on which, given all the others. Start with \code{\link{learn}}, or with
\code{vignette("chordata")}.
}
\details{
\tabular{ll}{
\code{\link{learn}} \tab the best graph, with bootstrap intervals if asked \cr
\code{\link{score_graph}} \tab the fit of a graph that you state \cr
\code{\link{sample_graphs}} \tab the probability of each edge \cr
\code{\link{compare_groups}} \tab whether groups of rows have different networks \cr
\code{\link{cross_validate}} \tab which score predicts held-out rows best \cr
\code{\link{regress}} \tab the best predictors of a response \cr
\code{\link{cluster_rows}} \tab Gaussian groups of rows, and their number \cr
\code{\link{simulate_data}} \tab rows from a random model with a known graph \cr
\code{\link{predict.chordata_model}} \tab predictions, imputation, queries and simulation \cr
\code{\link{chordata-data}} \tab how each kind of data and column is read \cr
\code{\link{chordata-results}} \tab what a result holds, and its methods
}
The work is done by the C library of the command \command{chordata}, so the same data, options and
seed give the same result in both. The command's default seed is 1.
}
\section{Threads}{
A job uses every core, and its result does not depend on their number. Limit them with the option
\code{threads}, or for all jobs with \code{options(chordata.threads = 2)}.
}
\section{Conditions}{
Notes are messages of class \code{chordata_note}, and warnings have the class
\code{chordata_warning}. A result keeps those of the library in its element \code{notes}.

Errors have the class \code{chordata_error}, and one of \code{chordata_option_error},
\code{chordata_data_error}, \code{chordata_graph_error}, \code{chordata_limit_error},
\code{chordata_io_error} and \code{chordata_memory_error}.

An interrupt stops a job and returns nothing. To get the best graph within a time, give the option
\code{seconds}; to be able to resume, give \code{checkpoint}.
}
\keyword{package}

\newcommand{\dataArgument}{a data frame, a matrix, a contingency table or the name of a text file; see \code{\link{chordata-data}}.}
\newcommand{\dotsArgument}{options, by name; see below, and \code{\link{job_options}} for how to write their values.}
\newcommand{\nArgument}{the number of observations, if \code{data} is a covariance or correlation matrix.}
\newcommand{\seedArgument}{a whole number that fixes all random choices. By default it is drawn from R's generator, so \code{\link{set.seed}} governs it.}
\newcommand{\progressArgument}{whether to show the progress of work that takes over a second; or a function to be called now and then with the name of the stage, the proportion done and the best score, of which the last two may be \code{NA}.}

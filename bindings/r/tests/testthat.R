library(testthat)
library(chordata)

test_check("chordata")

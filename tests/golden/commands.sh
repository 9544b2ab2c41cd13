#!/bin/sh
# What the lines of cases.txt call. When a default changes, add here the flags that restore the
# recorded results: a later flag in a case overrides them.
chordata() { "${CHORDATA:?}" "$@"; }

learn() { chordata learn --decomposable "$@"; }
score() { chordata score --decomposable "$@"; }
sample() { chordata sample --decomposable "$@"; }
validate() { chordata cross-validate --decomposable "$@"; }
predict() { chordata predict "$@"; }
regress() { chordata regress "$@"; }
cluster() { chordata cluster "$@"; }
simulate() { chordata simulate "$@"; }

# Keeps the JSON of the command that follows. Standard output is otherwise not compared.
json() { "$@" --json >result.json; }

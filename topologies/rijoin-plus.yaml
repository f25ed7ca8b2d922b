# RIJOIN+ (Belinski, 2018) as published: doppel run people.csv --topology rijoin-plus
#
# It is here for comparison. Its time grows with the square of the records, so keep to some ten thousand,
# and it makes no promise about the pairs. docs/evidence/thesis.md gives its rules and its results.

name: rijoin-plus

config:
  threshold: 0.5 # the global threshold G, which the thesis varies from 0.1 to 0.9

spouts:
  - {id: spout, type: file}

bolts:
  - {id: blocking, type: rijoin_plus_blocking} # the inverted index
  - {id: pairs, type: rijoin_plus_pairs}       # counts terms; sorts a block only if its term moved
  - {id: length, type: rijoin_length}          # Equation 4.1
  - {id: prefix, type: rijoin_plus_prefix}     # Equation 4.2
  - {id: suffix, type: rijoin_plus_suffix, depth: 4} # Equations 4.3 and 4.4; depth is z

streams:
  - {from: spout, to: blocking}
  - {from: blocking, to: pairs}
  - {from: pairs, to: length}
  - {from: length, to: prefix}
  - {from: prefix, to: suffix}

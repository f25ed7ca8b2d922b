# RIJOIN (Ulrich, 2017) as Belinski's thesis describes it: doppel run people.csv --topology rijoin
#
# It is here for comparison. Its time grows with the square of the records, so keep to some ten thousand,
# and it makes no promise about the pairs. docs/evidence/thesis.md gives its rules and its results.

name: rijoin

config:
  threshold: 0.5 # the global threshold G, which the thesis varies from 0.1 to 0.9

spouts:
  - {id: spout, type: file}

bolts:
  - {id: blocking, type: rijoin_blocking} # the inverted index, and the terms' frequencies
  - {id: pairs, type: rijoin_pairs}       # sorts every record of every block, and forms the pairs
  - {id: length, type: rijoin_length}
  - {id: prefix, type: rijoin_prefix}

streams:
  - {from: spout, to: blocking}
  - {from: blocking, to: pairs}
  - {from: pairs, to: length}
  - {from: length, to: prefix}

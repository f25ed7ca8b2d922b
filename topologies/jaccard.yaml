# The exact similarity join: every pair of records whose Jaccard similarity reaches the threshold, once,
# and no other pair. It is built in: doppel run people.csv --topology jaccard
#
# The file is shaped like Storm's Flux. Each node below runs as its own process. After a change,
# `doppel check FILE` validates it and shows every setting. docs/reference/topology.md lists them all.

name: jaccard # Redis keys start with this, as in jaccard:records

config:
  # Shared terms over all terms, above 0 and at most 1. Lower finds more pairs, more slowly.
  threshold: 0.5

spouts:
  - id: spout
    type: file
    # inputs: [people.csv]   # files on the command line take the place of these
    # id_column: rec_id      # found by itself if it is named id, rec_id, record_id or unique_id
    # truth_column: person   # gives precision and recall; Febrl's ids are recognised without it
    # ignore: [created_at]   # columns that say nothing about who is who

bolts:
  # These two keep the state of the join, so each is a single process.
  - id: blocking # the inverted index: which earlier records share terms with the new one?
    type: blocking
  - id: pairs # counts term frequencies and forms pairs, each record's terms rarest first
    type: pairs
    signature: true # a quick test before a pair is sent; false is slower and gives the same pairs
    least_frequency: 2 # Redis gets the count of each term that this many records have; 1 is all

  # The filters keep no state and never drop a true pair. Remove any of them, or give one
  # `parallelism: 2`, and the pairs stay the same.
  - id: length # sizes too far apart cannot match
    type: length
  - id: prefix # a match shares one of its rarest terms, early enough
    type: prefix
  - id: suffix # bounds the rest, then counts the shared terms exactly
    type: suffix

# A grouping shares a stream among a bolt's processes: `shuffle` deals the pairs out in turn, and
# `{type: fields, args: [later]}` keeps the pairs of one record together.
streams:
  - {from: spout, to: blocking}
  - {from: blocking, to: pairs}
  - {from: pairs, to: length, grouping: shuffle}
  - {from: length, to: prefix, grouping: shuffle}
  - {from: prefix, to: suffix, grouping: shuffle}

# The deduplicator: who is the same person, or business, or product? It is built in, and is the default:
# doppel run people.csv
#
# The first five bolts search generously for records that share words. Score works out what each column
# holds, adds candidates of its own, and weighs each pair with weights that it learns from the data.
# Cluster groups the matches. docs/reference/matching.md tells how.
#
# The file is shaped like Storm's Flux. Each node below runs as its own process. After a change,
# `doppel check FILE` validates it and shows every setting. docs/reference/topology.md lists them all.

name: dedup # Redis keys start with this, as in dedup:records

config:
  # The least Jaccard similarity of a candidate. It is only a floor; score's threshold decides.
  threshold: 0.1

spouts:
  - id: spout
    type: file
    # inputs: [people.csv]   # files on the command line take the place of these
    # id_column: rec_id      # found by itself if it is named id, ContactId or the like
    # truth_column: person   # gives precision and recall; Febrl's ids are recognised without it
    # ignore: [created_at]   # columns that say nothing about who is who
    # only: [name, dob]      # or the only ones that do
    # also_missing: [TBC]    # more words for an empty cell, beside NA and NULL

bolts:
  # These two bounds keep the cost of a record the same however many came before it.
  - id: blocking # which earlier records share rare terms with the new one?
    type: blocking
    block_cap: 16 # larger finds a few more duplicates, more slowly; 0 is the exact search
    # across_inputs: true    # link files to each other, and look for no duplicates within one
  - id: pairs # keeps the few that share the most, by rarity
    type: pairs
    candidates: 24
    signature: false # it rules out too little at so low a floor

  # The filters keep no state, and drop the candidates below the floor.
  - id: length
    type: length
  - id: prefix
    type: prefix
  - id: suffix
    type: suffix

  - id: score # the probability that a pair is one entity
    type: score
    threshold: 0.5 # higher gives fewer false matches and more misses; --threshold sets it
    # model: model.json          # from doppel train; with it there is no warm-up
    # entity: organisation       # what a row is, where `doppel profile FILE` guesses wrong
    # roles: {plate: exact}      # the same for what a column holds; none makes it no evidence
    # words: my-words            # a folder of your own nicknames.txt, fillers.txt and so on
    # weights: {nickname: 0.5}   # a factor on the column's weights
    # same_if_equal: [passport]  # equal values force a match

  - id: cluster # joins matching records, but not two groups on the strength of one link
    type: cluster
    # apart_if_different: [passport]  # two values never share a cluster; valid CPFs need no such line
    # one_to_one: true                # with across_inputs: one partner at most in each other input
    # stable_ids: true                # ids that outlast any one record

  - id: cpf # finds repeated CPFs; it rests if it finds no column of them, which --cpf can name
    type: cpf

# A grouping shares a stream among a bolt's processes: `shuffle` deals the pairs out in turn, and
# `{type: fields, args: [later]}` keeps the pairs of one record together.
streams:
  - {from: spout, to: blocking}
  - {from: blocking, to: pairs}
  - {from: pairs, to: length, grouping: shuffle}
  - {from: length, to: prefix, grouping: shuffle}
  - {from: prefix, to: suffix, grouping: shuffle}
  - {from: suffix, to: score}
  - {from: score, to: cluster}
  - {from: spout, to: cpf}

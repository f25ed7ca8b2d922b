# Finds repeated doses of a vaccine: the same person and the same dose, twice. A second dose is no repeat.
# It is built in: doppel run doses.csv --topology vaccination --state registry
#
# The verdicts are in cpf.csv. docs/reference/cpf.md tells how the state then serves posts that work offline.

name: vaccination

spouts:
  - id: spout
    type: file

bolts:
  - id: cpf
    type: cpf
    by_dose: true # "1ª Dose", "1a dose" and "1" are one dose
    # Columns with these names are found by themselves, so Brazil's public export needs no setting.
    # column: cpf          # the CPF
    # person: paciente_id  # or, where there is none, another id of the person
    # dose: dose           # or vacina_descricao_dose
    capacity: 1000000 # of the Bloom filter; past it the filter grows, and the verdicts stay right

streams:
  - {from: spout, to: cpf}

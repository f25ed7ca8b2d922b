"""Splink 5 on DuckDB, set up for Febrl's columns: splink_peer.py PEOPLE.csv CLUSTERS.csv

Like doppel it learns without labels, and links at a probability of 0.5.
"""

import sys
from typing import Any

import duckdb
import splink.comparison_level_library as levels
import splink.comparison_library as comparisons
from splink import DuckDBAPI, Linker, SettingsCreator, block_on

# Each is narrow, and a duplicate must be changed in many columns to escape them all.
BLOCKS = [
    ("soc_sec_id",), ("phone_number",),
    *(("date_of_birth", other) for other in ("given_name", "surname", "street_number", "suburb", "postcode")),
    *(("address_1", other) for other in ("given_name", "surname", "address_2", "suburb", "postcode")),
    ("address_2", "postcode"),
    # These pairs of columns are too common by themselves.
    ("given_name", "surname", "left(suburb, 1)"), ("surname", "postcode", "left(given_name, 1)"),
    ("given_name", "postcode", "left(surname, 1)"), ("surname", "suburb", "left(address_1, 1)"),
    ("given_name", "suburb", "left(address_1, 1)"), ("street_number", "postcode", "left(surname, 1)"),
    ("street_number", "suburb", "left(given_name, 1)"), ("street_number", "address_1", "left(surname, 1)"),
    # The ends of a value outlive most typing errors.
    ("left(soc_sec_id, 4)", "left(surname, 3)"), ("right(soc_sec_id, 4)", "left(suburb, 3)"),
    ("right(phone_number, 4)", "left(address_1, 3)"), ("left(phone_number, 7)", "left(given_name, 3)"),
    ("date_of_birth", "left(address_1, 2)"),
    ("left(given_name, 2)", "left(surname, 2)", "left(address_1, 2)", "left(suburb, 2)"),
]
SURE_BLOCKS = [("soc_sec_id", "date_of_birth"), ("phone_number",), ("given_name", "surname", "postcode")]
SURE_RECALL = 0.7
# EM cannot learn about the column that it blocks on, so it takes two rounds.
TRAINING_BLOCKS = ["soc_sec_id", "phone_number"]
RANDOM_PAIRS = 1e6
THRESHOLD = 0.5


def compare_text(column: str, swapped_with: str | None = None) -> Any:
    swapped = f"{column}_l = {swapped_with}_r OR {column}_r = {swapped_with}_l"
    return comparisons.CustomComparison(output_column_name=column, comparison_levels=[
        levels.NullLevel(column),
        levels.ExactMatchLevel(column, term_frequency_adjustments=True),
        *([levels.CustomLevel(swapped, "Swapped")] if swapped_with else []),
        levels.JaroWinklerLevel(column, 0.92),
        levels.JaroWinklerLevel(column, 0.8),
        levels.ElseLevel(),
    ])


def settings() -> Any:
    return SettingsCreator(
        link_type="dedupe_only",
        unique_id_column_name="id",
        blocking_rules_to_generate_predictions=[block_on(*columns) for columns in BLOCKS],
        retain_matching_columns=False,
        comparisons=[
            compare_text("given_name", "surname"), compare_text("surname", "given_name"),
            compare_text("address_1", "address_2"), compare_text("address_2", "address_1"),
            compare_text("suburb"),
            *(comparisons.LevenshteinAtThresholds(column, [1, 2])
              for column in ("date_of_birth", "soc_sec_id", "phone_number", "postcode")),
            *(comparisons.ExactMatch(column).configure(term_frequency_adjustments=True)
              for column in ("street_number", "state", "age")),
        ])


def deduplicate(people: str, clusters: str) -> None:
    database = duckdb.connect()
    database.read_csv(people, header=True, all_varchar=True).project("* REPLACE (id::INTEGER AS id)").create(
        "people")
    linker = Linker(DuckDBAPI(database).register("people"), settings())
    linker.training.estimate_probability_two_random_records_match(
        [block_on(*columns) for columns in SURE_BLOCKS], recall=SURE_RECALL)
    linker.training.estimate_u_using_random_sampling(max_pairs=RANDOM_PAIRS, seed=1)
    for column in TRAINING_BLOCKS:
        linker.training.estimate_parameters_using_expectation_maximisation(
            block_on(column), estimate_without_term_frequencies=True)
    links = linker.inference.predict(threshold_match_probability=THRESHOLD)
    found = linker.clustering.cluster_pairwise_predictions_at_threshold(links, THRESHOLD)
    database.table(found.physical_name).project("id, cluster_id").write_csv(clusters, header=True)


if __name__ == "__main__":
    deduplicate(*sys.argv[1:])

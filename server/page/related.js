/* The clusters that one cluster is related to, where the server runs with --related. */
import { addressOf, box, cell, grouped, link, make, note, percent, row, section, table } from "./elements.js";
import { filledColumns, valueCell } from "./values.js";

const NAMES = { possible_match: "Possible match", household: "Household", same_address: "Same address" };

/** @param {string[]} allColumns @param {import("./types").Cluster} cluster */
export function drawRelated(allColumns, { related, related_count = 0 }) {
  if (!related) return false;
  if (!related.length) return section("Related clusters", note("None was found."));
  const columns = filledColumns(allColumns, related);
  const rows = related.map(({ cluster_id, id, relation, score, size, values }) =>
    row(
      make("th", { scope: "row" }, link(addressOf("cluster", { id }), cluster_id)),
      cell(NAMES[relation]),
      cell(relation !== "same_address" && percent(score), "number"),
      cell(grouped(size), "number"),
      columns.map((column) => valueCell(values[column])),
    ),
  );
  return section(
    "Related clusters",
    note(
      "Each is shown by its oldest record.",
      related_count > related.length && ` These are the first ${related.length} of ${grouped(related_count)}.`,
    ),
    box("list related", table(["Cluster", "Relation", "Score", "Size", ...columns], rows)),
  );
}

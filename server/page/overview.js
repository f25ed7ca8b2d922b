/* The answer, how good it is, the warnings, and what each column holds. */
import { get } from "./api.js";
import {
  addressOf,
  box,
  cell,
  counted,
  grouped,
  link,
  loaded,
  make,
  note,
  percent,
  row,
  section,
  table,
  tile,
} from "./elements.js";
import { drawEstimate } from "./estimate.js";

/** @typedef {import("./types").Report} Report */

/** @param {Report} report */
function drawAnswer({ records, clusters, pairs, rows }) {
  return [
    make(
      "h1",
      {},
      clusters
        ? `${counted(clusters.duplicates, "duplicate")} among ${counted(records, "record")}`
        : counted(records, "record"),
    ),
    box(
      "tiles",
      tile("Records", grouped(records)),
      clusters
        ? [
            tile("Entities", grouped(clusters.count)),
            tile("Duplicates", grouped(clusters.duplicates)),
            tile("Largest cluster", grouped(clusters.largest)),
          ]
        : !!pairs && tile("Similar pairs", grouped(pairs.count)),
      tile("Rejected rows", grouped(rows.rejected)),
    ),
  ];
}

/** @param {Report} report */
function drawQuality({ clusters, pairs, estimate }) {
  const { quality } = clusters || pairs || { quality: null };
  if (!clusters && !quality) return false;
  return section(
    "How good is it?",
    !!estimate && drawEstimate(estimate),
    !!quality && [
      box(
        "tiles quality",
        tile("Precision", percent(quality.precision)),
        tile("Recall", percent(quality.recall)),
        tile("F1", percent(quality.f1)),
      ),
      note("Measured against the truth that came with the records."),
    ],
    !estimate &&
      !quality &&
      make(
        "p",
        {},
        "Nothing has measured it yet. An audit asks you about a random sample, and estimates precision and recall.",
      ),
    !!clusters &&
      box(
        "actions",
        link(addressOf("clusters", { sort: "doubt" }), "See the doubtful clusters", "button"),
        link(addressOf("review"), "Improve it: review", "button"),
        link(addressOf("audit"), "Measure it: audit", "button"),
      ),
  );
}

/** @param {import("./types").Tally[]} [tallies] */
const drawTallies = (tallies = []) =>
  tallies.map(({ value, count }) =>
    make(
      "span",
      { className: "chip" },
      make("bdi", { title: value }, value),
      make("small", {}, grouped(count)),
    ),
  );

/** @param {import("./types").Profile | null} profile */
function drawColumns(profile) {
  if (!profile) return false;
  const rows = profile.columns.map((column) =>
    row(
      make("th", { scope: "row" }, column.name),
      cell(column.role.replace(/_/g, " ") + (column.why ? `, of the ${column.subject}: ${column.why}` : ""), "term"),
      cell([make("meter", { value: column.filled }), percent(column.filled)], "number"),
      cell(grouped(column.distinct), "number"),
      cell(drawTallies(column.commonest)),
      cell(column.filler_share > 0 && [`${percent(column.filler_share)} `, drawTallies(column.fillers)]),
    ),
  );
  return section(
    "What each column holds",
    note(
      !!profile.entity && ["Each row is taken for one ", make("b", {}, profile.entity), ". "],
      "A column's role decides how it is compared; ",
      make("code", {}, "--role"),
      ", ",
      make("code", {}, "--subject"),
      " and ",
      make("code", {}, "--entity"),
      " correct a guess. Fillers are what people type where they have no value, and count as empty. ",
      `The figures are from ${counted(profile.sampled, "record")}.`,
    ),
    table(["Column", "Role", "Filled", "Distinct", "Commonest", "Fillers"], rows),
  );
}

/** @type {import("./types").Screen} */
export function drawOverview(status) {
  return loaded(`Summing up ${counted(status.records, "record")}…`, async () => {
    const { report, profile } = await get("report");
    return [
      drawAnswer(report),
      (report.warnings || []).map(({ cause, way_out }) => box("warning", make("b", {}, cause), " ", way_out)),
      !status.lasting &&
        box(
          "warning",
          make("b", {}, "Your decisions end with this server."),
          " To keep them, start it with ",
          make("code", {}, "--state DIR"),
          ".",
        ),
      drawQuality(report),
      drawColumns(profile),
    ];
  });
}

/* The answer, how good it is, the warnings, and what each column holds. */
import { get } from "./api.js";
import { drawColumns, editColumn } from "./columns.js";
import {
  addressOf,
  box,
  counted,
  fill,
  grouped,
  link,
  loaded,
  make,
  note,
  percent,
  section,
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

/** @type {import("./types").Screen} */
export function drawOverview(status) {
  const body = box("overview");
  const outlet = box("outlet");
  const edit = (/** @type {import("./types").Column} */ column) => editColumn(outlet, status.columns, column, reload);

  async function reload() {
    const { report, profile } = await get("report");
    fill(
      body,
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
      !!profile && section("What each column holds", drawColumns(profile, status.has_clusters && edit)),
    );
    return [body, outlet];
  }

  return loaded(`Summing up ${counted(status.records, "record")}…`, reload);
}

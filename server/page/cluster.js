/* One cluster: its merged record, its rows and its links, and the ways to correct it. */
import { findMarks, findRecord, get } from "./api.js";
import { drawSearch } from "./clusters.js";
import { merge, takeOut } from "./corrections.js";
import { amender, drawDecisionsAbout } from "./decisions.js";
import {
  addressOf,
  box,
  button,
  cell,
  counted,
  fill,
  grouped,
  loaded,
  make,
  note,
  percent,
  perform,
  row,
  searchForm,
  section,
  showGradually,
  table,
} from "./elements.js";
import { drawRelated } from "./related.js";
import { comparedCell, comparedFirst, filledColumns, valueCell } from "./values.js";
import { drawWaterfall, inOneSentence } from "./waterfall.js";

/** @typedef {import("./types").Cluster} Cluster */
/** @typedef {Omit<import("./corrections").Desk, "outlet">} Desk */

const ROWS_AT_A_TIME = 50;
const LINKS_AT_A_TIME = 10;

/** @param {Cluster} cluster */
async function markRows({ records, merged }) {
  const rows = [];
  /** @type {import("./types").Marks} */
  let base = {};
  for (let first = 0; first < records.length; first += ROWS_AT_A_TIME) {
    const found = await findMarks(merged, records.slice(first, first + ROWS_AT_A_TIME).map(({ values }) => values));
    rows.push(...found.rows);
    base = found.base;
  }
  return { base, byId: new Map(rows.map((marks, place) => [records[place].id, marks])) };
}

/** @param {Desk} desk @param {Cluster} cluster */
async function drawRows(desk, cluster) {
  const { records, merged, sources, size } = cluster;
  const marks = await markRows(cluster);
  const { columns, remark } = comparedFirst(filledColumns(desk.columns, records), [...marks.byId.values()]);
  const outlet = box("outlet");
  const mergedCells = columns.map((column) =>
    Object.assign(valueCell(merged[column] || ""), {
      title: sources[column] ? `From ${sources[column]}` : "",
    }),
  );
  const mergedRow = make(
    "tr",
    { className: "merged" },
    make("th", { scope: "row" }, "Merged record"),
    cell(""),
    mergedCells,
  );
  const element = table(["Record", "", ...columns], size > 1 ? [mergedRow] : []);
  const more = showGradually(
    records,
    ROWS_AT_A_TIME,
    element.getElementsByTagName("tbody")[0],
    (record) => {
      const { id, values } = record;
      const remover = button("Take out", () => takeOut({ ...desk, outlet }, cluster, record), "small");
      remover.ariaLabel = `Take out ${id}`;
      return row(
        make("th", { scope: "row" }, id),
        cell(size > 1 && remover),
        columns.map((column) => comparedCell(column, values, merged, marks.byId.get(id) || {}, marks.base)),
      );
    },
  );
  return [
    note(
      size > 1
        ? "What differs from the merged record is marked, unless the matcher sees no difference. "
        : "This record has no duplicate. ",
      remark,
      size > records.length && `Only the oldest ${grouped(records.length)} records are listed.`,
    ),
    box("rows", element),
    more,
    outlet,
  ];
}

/**
 * One link in a sentence, which can be unfolded to its weights.
 * @param {import("./types").Link} pair
 */
function drawLink({ id_a, id_b, score, decision }) {
  const weights = box("weights");
  const sentence = loaded("Weighing the pair… The first reads all records, which may take a while.", async () => {
    const explanation = await get("explanation", { a: id_a, b: id_b });
    fill(weights, await drawWaterfall(explanation));
    return box("sentence", inOneSentence(explanation));
  });
  return make(
    "details",
    {},
    make(
      "summary",
      {},
      make("span", {}, make("bdi", {}, id_a), " and ", make("bdi", {}, id_b)),
      make("b", {}, decision === "same" ? "decided: the same" : percent(score)),
      sentence,
    ),
    weights,
  );
}

/** @param {Cluster} cluster */
function drawLinks({ links }) {
  if (!links.length) return false;
  const list = box("links");
  const more = showGradually(links, LINKS_AT_A_TIME, list, drawLink);
  list.getElementsByTagName("details")[0].open = true;
  return section(
    "Why they are together",
    note("The weakest link comes first. Open one to see its weights."),
    list,
    more,
  );
}

/** @param {Desk} desk @param {Cluster} cluster */
function drawMerger(desk, cluster) {
  const { columns } = desk;
  const results = box("results");
  const preview = box("preview");
  const opening = box("outlet");
  const compare = (/** @type {import("./types").Found} */ record) =>
    perform(opening, "Opening its cluster…", async () => {
      const other = await get("cluster", { id: record.id });
      if (other.records.some(({ id }) => id === cluster.records[0].id))
        return box("failure", "The two are in one cluster by now.", button("Show it as it is now", desk.reload));
      return merge({ ...desk, outlet: preview }, cluster, other, record);
    });
  const search = (/** @type {string} */ words) => {
    fill(preview);
    fill(
      results,
      !!words &&
        drawSearch(columns, words, (record, cells) =>
          row(
            make(
              "th",
              { scope: "row" },
              record.cluster_id === cluster.cluster_id
                ? make("span", { className: "chip" }, "in this one")
                : button("Compare", () => compare(record), "small"),
              " ",
              record.id,
            ),
            cells,
          ),
        ),
    );
  };
  return section(
    "Merge with another cluster",
    box("actions", searchForm("Search for one of its records", "", search)),
    opening,
    preview,
    results,
  );
}

/** @type {import("./types").Screen} */
export async function drawCluster({ columns }, parameters) {
  const outlet = box("outlet notices");
  const body = box("cluster");
  /** @type {string[]} The record that the address names, and then all that are listed. */
  let shownIds = [];
  const { amend, announce } = amender(outlet, reopen);
  /** @type {Desk} */
  const desk = {
    columns,
    reload: () => perform(outlet, "Reading the cluster…", reopen),
    done: (decisions, message, id) =>
      perform(outlet, "Reading the cluster…", async () => {
        await open(id);
        scrollTo(0, 0);
        return announce(decisions, message);
      }),
  };

  /** @param {string} id */
  async function open(id) {
    const cluster = await get("cluster", { id });
    const [rows, decisions] = await Promise.all([drawRows(desk, cluster), drawDecisionsAbout(columns, id, amend)]);
    shownIds = [id, ...cluster.records.map((record) => record.id)];
    if (body.isConnected) history.replaceState(history.state, "", addressOf("cluster", { id }));
    fill(
      body,
      make(
        "h1",
        {},
        "Cluster ",
        make("bdi", {}, cluster.cluster_id),
        " ",
        make("small", {}, counted(cluster.size, "record")),
      ),
      rows,
      decisions,
      drawLinks(cluster),
      drawRelated(columns, cluster),
      drawMerger(desk, cluster),
    );
  }

  /* If the record that the address names has been deleted, another of them leads to the cluster. */
  async function reopen() {
    for (const id of shownIds) if (await findRecord(id)) return open(id);
    return open(shownIds[0]);
  }

  await open(parameters.get("id") || "");
  return [outlet, body];
}

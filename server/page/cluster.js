/* One cluster: its merged record, its rows and its links, and the ways to correct it. */
import { get } from "./api.js";
import { drawSearch } from "./clusters.js";
import { merge, takeOut } from "./corrections.js";
import {
  addressOf,
  box,
  button,
  cell,
  counted,
  fill,
  grouped,
  link,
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
import { filledColumns, sideBySide, valueCell } from "./values.js";
import { drawWaterfall } from "./waterfall.js";

/** @typedef {import("./types").Cluster} Cluster */
/** @typedef {import("./types").Content} Content */
/**
 * Makes a correction, and then shows the cluster of `id` with `message`.
 * @typedef {(change: () => Promise<() => Promise<void>>, id: string, message: Content) => void} Correct
 */

const ROWS_AT_A_TIME = 50;
const LINKS_AT_A_TIME = 10;

/** @param {string[]} allColumns @param {Cluster} cluster @param {Correct} correct */
function drawRows(allColumns, cluster, correct) {
  const { records, merged, sources, size } = cluster;
  const columns = filledColumns(allColumns, records);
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
    ({ id, values }) => {
      const staying = records[records[0].id === id && size > 1 ? 1 : 0].id;
      const remover = button(
        "Take out",
        () =>
          correct(() => takeOut(cluster, id), staying, [
            link(addressOf("cluster", { id }), id),
            " is out of this cluster.",
          ]),
        "small",
      );
      remover.ariaLabel = `Take out ${id}`;
      return row(
        make("th", { scope: "row" }, id),
        cell(size > 1 && remover),
        columns.map((column) => valueCell(values[column] || "", merged[column] || "")),
      );
    },
  );
  return [
    note(
      size > 1 ? "What differs from the merged record is marked." : "This record has no duplicate.",
      size > records.length && ` Only the oldest ${grouped(records.length)} records are listed.`,
    ),
    box("rows", element),
    more,
  ];
}

/**
 * One link, which can be unfolded. The weights behind its score are fetched the first time that it is.
 * @param {import("./types").Link} pair
 */
function drawLink({ id_a, id_b, score, decision }) {
  const details = make(
    "details",
    {},
    make(
      "summary",
      {},
      make("span", {}, make("bdi", {}, id_a), " and ", make("bdi", {}, id_b)),
      make("b", {}, decision === "same" ? "decided: the same" : percent(score)),
    ),
  );
  details.addEventListener(
    "toggle",
    () => {
      details.append(
        loaded("Weighing the pair… The first reads all records, which takes a while if they are many.", async () =>
          drawWaterfall(await get("explanation", { a: id_a, b: id_b })),
        ),
      );
    },
    { once: true },
  );
  return details;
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

/** @param {string[]} columns @param {Cluster} cluster @param {Correct} correct */
function drawMerger(columns, cluster, correct) {
  const results = box("results");
  const preview = box("preview");
  const own = cluster.records[0];
  const compare = (/** @type {import("./types").Found} */ record) =>
    perform(preview, "Opening its cluster…", async () => {
      const other = await get("cluster", { id: record.id });
      const change = () => merge(cluster, other, { id_a: own.id, id_b: record.id });
      return box(
        "card",
        sideBySide(columns, own, record),
        note(
          `A merge joins this cluster's ${counted(cluster.size, "record")} and the other's ${grouped(other.size)}. `,
          "It replaces any earlier decision between the two.",
        ),
        box(
          "actions",
          button(
            "Merge the two clusters",
            () => correct(change, own.id, ["Merged with the cluster of ", make("bdi", {}, record.id), "."]),
            "primary",
          ),
          button("Cancel", () => fill(preview)),
        ),
      );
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
    preview,
    results,
  );
}

/** @type {import("./types").Screen} */
export async function drawCluster({ columns }, parameters) {
  const outlet = box("outlet");
  const body = box("cluster");

  /** @param {string} id */
  async function open(id) {
    const cluster = await get("cluster", { id });
    if (body.isConnected) history.replaceState(null, "", addressOf("cluster", { id }));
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
      drawRows(columns, cluster, correct),
      drawLinks(cluster),
      drawRelated(columns, cluster),
      drawMerger(columns, cluster, correct),
    );
  }

  /** @type {Correct} */
  function correct(change, id, message) {
    outlet.scrollIntoView({ block: "nearest" });
    perform(outlet, "Storing the decision…", async () => {
      const undo = await change();
      await open(id);
      return box(
        "done",
        make("span", {}, message),
        button("Undo", () =>
          perform(outlet, "Taking it back…", async () => {
            await undo();
            await open(id);
            return box("done", "That has been undone.");
          }),
        ),
      );
    });
  }

  await open(parameters.get("id") || "");
  return [outlet, body];
}

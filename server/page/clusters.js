/* The list of clusters, a page at a time, and the search for records. */
import { get } from "./api.js";
import {
  addressOf,
  box,
  cell,
  counted,
  drawPager,
  empty,
  grouped,
  link,
  loaded,
  make,
  note,
  pageOf,
  percent,
  searchForm,
  table,
} from "./elements.js";
import { filledColumns, foundCell, valueCell } from "./values.js";

/** @typedef {import("./types").Content} Content */

const PAGE_SIZE = 50;

/**
 * A row that opens a cluster wherever it is clicked.
 * @param {string} id
 * @param {Content} cells
 */
function openingRow(id, cells) {
  const anchor = link(addressOf("cluster", { id }), id);
  const onclick = (/** @type {Event} */ event) => {
    if (event.target !== anchor && !String(getSelection())) anchor.click();
  };
  return make("tr", { className: "opens", onclick }, make("th", { scope: "row" }, anchor), cells);
}

/**
 * @param {string[]} allColumns
 * @param {string} words
 * @param {(record: import("./types").Found, cells: Content) => HTMLTableRowElement} drawRow
 *   Puts a first cell before the others.
 */
export function drawSearch(allColumns, words, drawRow) {
  return loaded("Searching…", async () => {
    const { records, more, misspelt } = await get("search", { q: words, limit: String(PAGE_SIZE) });
    if (!records.length)
      return empty("No record has all of these words", "Try fewer words, or a part of one.");
    const filled = filledColumns(allColumns, records).map((name) => ({
      name,
      cells: records.map(({ values }) => foundCell(values[name], words, misspelt)),
    }));
    /* The columns that matched come first, so that they are in sight however wide the file is. */
    const columns = [...new Set([...filled.filter(({ cells }) => cells.some((each) => each.className)), ...filled])];
    const rows = records.map((record, place) =>
      drawRow(record, [cell(grouped(record.cluster_size), "number"), columns.map(({ cells }) => cells[place])]),
    );
    return [
      note(
        misspelt && "No record has these words as they were typed, so these are spelt nearly the same. ",
        more
          ? `The first ${records.length} records that fit. Add a word to narrow them down.`
          : `${counted(records.length, "record")} found.`,
      ),
      box("list", table(["Record", "In cluster", ...columns.map(({ name }) => name)], rows)),
    ];
  });
}

/**
 * @param {string[]} allColumns
 * @param {string} sort
 * @param {number} page From 1.
 */
async function drawList(allColumns, sort, page) {
  const { clusters, total } = await get("clusters", {
    sort,
    offset: String((page - 1) * PAGE_SIZE),
    limit: String(PAGE_SIZE),
  });
  if (!total)
    return empty(
      "No duplicates were found",
      "Every record is alone. Search for one to merge it with another.",
    );
  if (!clusters.length)
    return empty(
      "The list is shorter than that",
      link(addressOf("clusters", { sort }), "Go to its first page"),
    );
  const columns = filledColumns(allColumns, clusters);
  const rows = clusters.map(({ cluster_id, size, weakest_score, values }) =>
    openingRow(cluster_id, [
      cell(grouped(size), "number"),
      cell(weakest_score === null ? "decided" : percent(weakest_score), "number"),
      columns.map((column) => valueCell(values[column])),
    ]),
  );
  return [
    note(`${counted(total, "cluster")} of two records or more, each shown by its oldest record.`),
    box("list", table(["Cluster", "Size", "Weakest needed link", ...columns], rows)),
    drawPager("clusters", { sort }, page, Math.ceil(total / PAGE_SIZE)),
  ];
}

/** @type {import("./types").Screen} */
export function drawClusters({ columns }, parameters) {
  const words = parameters.get("q") || "";
  const sort = parameters.get("sort") || "size";
  const page = pageOf(parameters);
  const order = (/** @type {string} */ name, /** @type {string} */ label) =>
    link(addressOf("clusters", { sort: name }), label, !words && name === sort ? "button chosen" : "button");
  return [
    make("h1", {}, "Clusters"),
    box(
      "actions",
      searchForm("Search all records by any words, or an id", words, (q) =>
        location.assign(addressOf("clusters", q ? { q } : { sort })),
      ),
      order("size", "Largest first"),
      order("doubt", "Most doubtful first"),
    ),
    words
      ? drawSearch(columns, words, (record, cells) => openingRow(record.id, cells))
      : loaded("Listing the clusters…", () => drawList(columns, sort, page)),
  ];
}

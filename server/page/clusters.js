/* The list of clusters, a page at a time, and the search for records. */
import { get } from "./api.js";
import {
  addressOf,
  box,
  cell,
  counted,
  empty,
  grouped,
  link,
  loaded,
  make,
  note,
  percent,
  searchForm,
  table,
} from "./elements.js";
import { filledColumns, valueCell } from "./values.js";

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
    const { records, more } = await get("search", { q: words, limit: String(PAGE_SIZE) });
    if (!records.length)
      return empty("No record has all of these words", "Try fewer words, or a part of one.");
    const columns = filledColumns(allColumns, records);
    const rows = records.map((record) =>
      drawRow(record, [
        cell(grouped(record.cluster_size), "number"),
        columns.map((column) => valueCell(record.values[column])),
      ]),
    );
    return [
      note(
        more
          ? `The first ${records.length} records that fit. Add a word to narrow them down.`
          : `${counted(records.length, "record")} found.`,
      ),
      box("list", table(["Record", "Cluster size", ...columns], rows)),
    ];
  });
}

/** @param {string} sort @param {number} page @param {number} total */
function drawPager(sort, page, total) {
  const last = Math.ceil(total / PAGE_SIZE);
  const step = (/** @type {string} */ label, /** @type {number} */ to) =>
    to >= 1 && to <= last && to !== page
      ? link(addressOf("clusters", { sort, page: String(to) }), label, "button")
      : make("button", { disabled: true }, label);
  return (
    last > 1 &&
    box(
      "actions pager",
      step("First", 1),
      step("Previous", page - 1),
      `Page ${grouped(page)} of ${grouped(last)}`,
      step("Next", page + 1),
      step("Last", last),
    )
  );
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
    drawPager(sort, page, total),
  ];
}

/** @type {import("./types").Screen} */
export function drawClusters({ columns }, parameters) {
  const words = parameters.get("q") || "";
  const sort = parameters.get("sort") || "size";
  const page = Math.max(1, Math.floor(Number(parameters.get("page"))) || 1);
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

/* Records' values, with their differences marked. */
import { box, cell, make, row, table } from "./elements.js";

/** @typedef {import("./types").Content} Content */
/** @typedef {import("./types").Row} Row */

const LEAST_SHARED = 2; /* characters at a word's ends; fewer are chance, and the whole word is marked */

/**
 * Splits a text into its words and the stretches between them.
 * @param {string} text
 */
const piecesOf = (text) => text.split(/([\p{L}\p{M}\p{N}]+)/u).filter(Boolean);
/**
 * Splits a text into characters, each together with its combining accents.
 * @param {string} text
 * @returns {string[]}
 */
const charactersOf = (text) => text.match(/\P{M}\p{M}*|\p{M}+/gu) || [];

/**
 * How many items two lists share at their start, and then at their end.
 * @param {string[]} a
 * @param {string[]} b
 */
function sharedEnds(a, b) {
  const most = Math.min(a.length, b.length);
  let start = 0;
  let end = 0;
  while (start < most && a[start] === b[start]) start++;
  while (start + end < most && a[a.length - 1 - end] === b[b.length - 1 - end]) end++;
  return { start, end };
}

/**
 * Marks the part of a word that the most similar of `others` lacks.
 * @param {string} word
 * @param {string[][]} others
 */
function markWord(word, others) {
  const characters = charactersOf(word);
  let best = { start: 0, end: 0 };
  for (const other of others) {
    const ends = sharedEnds(characters, other);
    if (ends.start + ends.end > best.start + best.end) best = ends;
  }
  const shared = best.start + best.end;
  if (shared < Math.max(LEAST_SHARED, characters.length / 2) || shared === characters.length)
    return make("mark", {}, word);
  const stop = characters.length - best.end;
  return [
    characters.slice(0, best.start).join(""),
    make("mark", {}, characters.slice(best.start, stop).join("")),
    characters.slice(stop).join(""),
  ];
}

/**
 * `text`, with the words marked that `other` lacks. Case is no difference.
 * @param {string} text
 * @param {string} other
 * @returns {Content}
 */
export function marked(text, other) {
  if (!text) return !!other && make("i", { className: "missing" }, "empty");
  if (!other || text === other) return text;
  const own = new Set(piecesOf(text.toLowerCase()));
  const theirs = new Set(piecesOf(other.toLowerCase()));
  const unshared = piecesOf(other)
    .filter((piece) => !own.has(piece.toLowerCase()))
    .map(charactersOf);
  return piecesOf(text).map((piece) =>
    theirs.has(piece.toLowerCase()) || !piece.trim() ? piece : markWord(piece, unshared),
  );
}

/**
 * A cell of users' text.
 * @param {string} text
 * @param {string} [other]
 */
export const valueCell = (text, other = text) =>
  cell(box("value", marked(text, other)), text.toLowerCase() === other.toLowerCase() ? "" : "differs");

/**
 * The columns that any of the records fills.
 * @param {string[]} columns
 * @param {{values: Row["values"]}[]} records
 */
export const filledColumns = (columns, records) =>
  columns.filter((column) => records.some(({ values }) => values[column]));

/**
 * Two records side by side.
 * @param {string[]} columns
 * @param {Row} a
 * @param {Row} b
 */
export function sideBySide(columns, a, b) {
  const rows = filledColumns(columns, [a, b]).map((column) => {
    const [left, right] = [a.values[column] || "", b.values[column] || ""];
    return row(make("th", { scope: "row" }, column), valueCell(left, right), valueCell(right, left));
  });
  return box("pair", table(["", a.id, b.id], rows));
}

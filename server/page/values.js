/* Records' values, with their differences marked. */
import { findMarks } from "./api.js";
import { box, cell, make, note, row, table } from "./elements.js";

/** @typedef {import("./types").Content} Content */
/** @typedef {import("./types").Marks} Marks */
/** @typedef {import("./types").Row} Row */

const LEAST_SHARED = 2; /* characters at a word's ends; fewer are chance, and the whole word is marked */
const MOST_MISSPELT = 2; /* characters in a row, as in a transposition */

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
 * Without case and accents.
 * @param {string} text
 */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const isWord = (/** @type {string} */ piece) => /[\p{L}\p{N}]/u.test(piece);
const wordsOf = (/** @type {string} */ text) => piecesOf(folded(text)).filter(isWord);

/**
 * `characters`, with each run of those that are picked marked.
 * @param {string[]} characters
 * @param {(place: number) => boolean} isPicked
 */
function markRuns(characters, isPicked) {
  /** @type {{text: string, isMarked: boolean}[]} */
  const runs = [];
  characters.forEach((character, place) => {
    const [last, isMarked] = [runs[runs.length - 1], isPicked(place)];
    if (last?.isMarked === isMarked) last.text += character;
    else runs.push({ text: character, isMarked });
  });
  return runs.map(({ text, isMarked }) => (isMarked ? make("mark", {}, text) : text));
}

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
    const ends = sharedEnds(characters.map(folded), other);
    if (ends.start + ends.end > best.start + best.end) best = ends;
  }
  const shared = best.start + best.end;
  if (shared < Math.max(LEAST_SHARED, characters.length / 2) || shared === characters.length)
    return make("mark", {}, word);
  return markRuns(characters, (place) => place >= best.start && place < characters.length - best.end);
}

/**
 * Marks the digits that differ between two numbers, however each is punctuated.
 * @param {string} text
 * @param {string} other
 */
function markDigits(text, other) {
  /** @type {string[][]} */
  const [own, theirs] = [text, other].map((each) => each.match(/\d/g) || []);
  const { start, end } = sharedEnds(own, theirs);
  const characters = [...text];
  let seen = 0;
  return markRuns(characters, (place) => /\d/.test(characters[place]) && ++seen > start && seen <= own.length - end);
}

/**
 * `text`, with the words marked that `other` lacks. Case, accents and punctuation are no difference.
 * @param {string} text
 * @param {string} other
 * @returns {Content}
 */
export function marked(text, other) {
  if (!text) return !!other && make("i", { className: "missing" }, "empty");
  if (!other || text === other) return text;
  const [own, theirs] = [text, other].map((each) => new Set(wordsOf(each)));
  if (!/\p{L}/u.test(text + other) && ![...own].some((word) => theirs.has(word))) return markDigits(text, other);
  const unshared = [...theirs].filter((word) => !own.has(word)).map(charactersOf);
  return piecesOf(text).map((piece) =>
    !isWord(piece) || wordsOf(piece).every((word) => theirs.has(word)) ? piece : markWord(piece, unshared),
  );
}

/**
 * A cell of users' text.
 * @param {string} text
 * @param {string} [other]
 */
export const valueCell = (text, other = text) =>
  cell(box("value", marked(text, other)), folded(text) === folded(other) ? "" : "differs");

/**
 * Puts the columns that are not compared last, and makes a note that names them.
 * @param {string[]} columns
 * @param {Marks[]} marks Of all the records.
 */
export function comparedFirst(columns, marks) {
  const others = columns.filter((column) => marks.some((each) => each[column] === "no_evidence"));
  return {
    columns: [...columns.filter((column) => !others.includes(column)), ...others],
    remark: others.length > 0 && `Not compared: ${others.join(", ")}. `,
  };
}

/**
 * A record's cell, marked where the matcher sees it differ from another's.
 * @param {string} column
 * @param {Row["values"]} values
 * @param {Row["values"]} others
 * @param {Marks} marks Of the record.
 * @param {Marks} otherMarks
 */
export function comparedCell(column, values, others, marks, otherMarks) {
  const [text, other, mark] = [values[column] || "", others[column] || "", marks[column]];
  if (mark === "filler" || mark === "no_evidence")
    return cell(box("value", text, mark === "filler" && make("i", { className: "missing" }, " filler")), "quiet");
  return valueCell(text, mark || otherMarks[column] ? text : other);
}

/**
 * The places of a text's characters at which a search has matched. Punctuation does not count, as in a phone.
 * @param {string[]} characters
 * @param {string} query
 * @param {boolean} isMisspelt Then whole words that are spelt nearly as one of the query's match too.
 */
function findMatches(characters, query, isMisspelt) {
  const plain = characters.map((character) => (isWord(character) ? folded(character) : ""));
  const origins = plain.flatMap((each, place) => Array(each.length).fill(place));
  const whole = plain.join("");
  const isNear = (/** @type {string} */ word, /** @type {string} */ other) => {
    const { start, end } = sharedEnds([...word], [...other]);
    return start + end >= Math.max(LEAST_SHARED, word.length - MOST_MISSPELT, other.length - MOST_MISSPELT);
  };
  const sought = wordsOf(query);
  const near = wordsOf(characters.join("")).filter((word) => isMisspelt && sought.some((each) => isNear(word, each)));
  /** @type {Set<number>} */
  const found = new Set();
  for (const word of [...sought, ...near])
    for (let at = whole.indexOf(word); at >= 0; at = whole.indexOf(word, at + 1))
      for (const place of origins.slice(at, at + word.length)) found.add(place);
  return found;
}

/**
 * A cell in which the words of a search are marked. If it has any, its class is `found`.
 * @param {string} text
 * @param {string} query
 * @param {boolean} isMisspelt
 */
export function foundCell(text, query, isMisspelt) {
  const characters = charactersOf(text);
  const found = findMatches(characters, query, isMisspelt);
  return cell(box("value", markRuns(characters, (place) => found.has(place))), found.size ? "found" : "");
}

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
export async function sideBySide(columns, a, b) {
  const { base, rows: marks } = await findMarks(a.values, [b.values]);
  const { columns: ordered, remark } = comparedFirst(filledColumns(columns, [a, b]), [base, ...marks]);
  const rows = ordered.map((column) =>
    row(
      make("th", { scope: "row" }, column),
      comparedCell(column, a.values, b.values, base, marks[0]),
      comparedCell(column, b.values, a.values, marks[0], base),
    ),
  );
  return box("pair", table(["", a.id, b.id], rows), !!remark && note(remark));
}

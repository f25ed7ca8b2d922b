/* What a change does to the clusters: its preview, and what it has done. */
import { apply, findRecord, get, isConflict, preview } from "./api.js";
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
  perform,
  row,
  showGradually,
  table,
} from "./elements.js";
import { filledColumns, valueCell } from "./values.js";

/** @typedef {import("./types").Change} Change */
/** @typedef {import("./types").Move} Move */
/** @typedef {import("./types").Outcome} Outcome */

const GROUPS_AT_A_TIME = 5;
const MOST_ROWS = 12;

/**
 * The records that share a name on one side, in their order.
 * @param {Move[]} moves
 * @param {"before" | "after"} side
 */
export function clustersOf(moves, side) {
  /** @type {Map<string, Move[]>} */
  const clusters = new Map(moves.map((move) => [move[side], []]));
  for (const move of moves) clusters.get(move[side])?.push(move);
  return clusters;
}

/**
 * Groups the records that share a cluster before or after, so that each group can be read by itself.
 * @param {Move[]} moves
 */
function groupsOf(moves) {
  const unseen = { before: clustersOf(moves, "before"), after: clustersOf(moves, "after") };
  const groups = [];
  for (const first of moves) {
    if (!unseen.before.has(first.before)) continue;
    const group = new Set([first]);
    for (const move of group)
      for (const side of /** @type {const} */ (["before", "after"])) {
        for (const other of unseen[side].get(move[side]) || []) group.add(other);
        unseen[side].delete(move[side]);
      }
    groups.push([...group]);
  }
  return groups.sort((a, b) => b.length - a.length);
}

/**
 * Of a large group it shows some records of each piece.
 * @param {string[]} allColumns
 * @param {Move[]} group
 */
async function drawGroup(allColumns, group) {
  const [before, after] = [[...clustersOf(group, "before").keys()], [...clustersOf(group, "after").values()]];
  const pieces = after.flatMap((moves, place) =>
    [...clustersOf(moves, "before").values()].map((piece) => ({ piece, place })),
  );
  const chosen = pieces
    .flatMap(({ piece, place }) =>
      piece.slice(0, Math.max(1, MOST_ROWS / pieces.length)).map((move) => ({ ...move, place })),
    )
    .slice(0, MOST_ROWS);
  const records = await Promise.all(
    chosen.map(async (move) => ({ ...move, values: (await findRecord(move.id))?.values || {} })),
  );
  const columns = filledColumns(allColumns, records);
  const rows = records.map(({ id, before: name, place, values }, index) =>
    Object.assign(
      row(
        make("th", { scope: "row" }, link(addressOf("cluster", { id }), id)),
        cell(grouped(before.indexOf(name) + 1), "number"),
        cell(grouped(place + 1), "number"),
        columns.map((column) => valueCell(values[column] || "")),
      ),
      { className: index && place !== records[index - 1].place ? "parted" : "" },
    ),
  );
  return [
    make(
      "h3",
      {},
      `${counted(before.length, "cluster")} into ${grouped(after.length)}`,
      " ",
      make(
        "small",
        {},
        records.length < group.length && `${records.length} of `,
        counted(group.length, "record"),
      ),
    ),
    box("list", table(["Record", "Old cluster", "New cluster", ...columns], rows)),
  ];
}

/** @param {string[]} columns @param {Outcome} outcome */
export function drawGroups(columns, { records }) {
  const list = box("groups");
  const more = showGradually(groupsOf(records), GROUPS_AT_A_TIME, list, (group) =>
    loaded("Reading the records…", () => drawGroup(columns, group)),
  );
  return [list, more];
}

/** @param {Outcome} outcome @param {boolean} isDone */
function sumUp({ merged, split }, isDone) {
  if (!merged && !split) return isDone ? "No cluster has changed." : "No cluster would change.";
  return isDone
    ? `${counted(merged, "cluster")} merged, and ${grouped(split)} split.`
    : `${counted(merged, "cluster")} would merge, and ${grouped(split)} would split.`;
}

/**
 * A change that judges all records again.
 * @typedef {object} Offer
 * @property {Change} change
 * @property {string} title
 * @property {string} [remark]
 * @property {Offer | false} [back] The change that undoes it.
 */

/**
 * Shows what a change would do and asks whether to make it. Then it shows what it has done, and offers the way back.
 * @param {Element} outlet
 * @param {string[]} columns
 * @param {Offer} offer
 * @param {() => unknown} changed
 */
export function offerChange(outlet, columns, offer, changed) {
  /** @param {Offer} chosen @param {string} version @returns {Promise<void>} */
  const applyOffer = (chosen, version) =>
    perform(outlet, "Judging all records again…", async () => {
      try {
        const outcome = await apply(chosen.change, version);
        const { back } = chosen;
        await changed();
        return box(
          "card outcome",
          box(
            "done",
            `All records have been judged again. ${sumUp(outcome, true)}`,
            !!back && button("Go back", () => applyOffer(back, outcome.version)),
          ),
          !!back && !!back.remark && note(back.remark),
          drawGroups(columns, outcome),
        );
      } catch (error) {
        if (!isConflict(error)) throw error;
        return [box("warning", `${error.message} Nothing was applied. This is how it stands now.`), await ask(chosen)];
      }
    });

  /** @param {Offer} chosen @returns {Promise<Element>} */
  async function ask(chosen) {
    const outcome = await preview(chosen.change);
    const { estimate, sample } = await get("estimate");
    const answers = (estimate?.precision?.answers || 0) + (estimate?.recall?.answers || 0);
    const changes = outcome.records.length > 0;
    const label = `Apply${changes ? "" : " anyway"}${sample ? ", and end the audit" : ""}`;
    return box(
      "card outcome",
      make("h2", {}, chosen.title),
      make("p", {}, sumUp(outcome, false), " ", chosen.remark || ""),
      !!sample &&
        box(
          "warning",
          "This ends the audit that is under way",
          answers > 0 && `, and discards its estimate from ${counted(answers, "answer")}`,
          ". Its answers go on binding their pairs.",
        ),
      box(
        "actions",
        button(label, () => applyOffer(chosen, outcome.version), changes ? "primary" : ""),
        button("Cancel", () => fill(outlet)),
      ),
      drawGroups(columns, outcome),
    );
  }

  perform(outlet, "Trying it on a copy of the records…", () => ask(offer));
}

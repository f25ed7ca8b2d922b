/* Why a pair has its score: each weight is a bar that starts where the one before it ended. */
import { box, cell, make, note, percent, row, table } from "./elements.js";
import { valueCell } from "./values.js";

/** @typedef {import("./types").Explanation} Explanation */
/** @typedef {{name: string, values: string[], agreement: string, from: number, to: number}} Step */

const rivals = new Map([
  ["relative", "relatives"],
  ["twin", "twins"],
  ["neighbour", "neighbours"],
  ["branch", "branches of one organisation"],
  ["look_alike", "look-alikes"],
  ["sibling", "siblings that share all but a name"],
  ["namesake", "namesakes"],
]);
const factNames = new Map([
  ["(whole)", "All their words"],
  ["(lead)", "Lead over other records"],
]);
const grounds = new Map([
  ["same_if_equal", ", since they are equal in a column that decides"],
  ["identical", ", since nothing tells them apart"],
  ["forbidden", ", since one entity has no two suffixes, kinds or numbers in its name"],
]);

/**
 * The bars of the chart. Each weight compares "the same" with the likeliest other explanation of the pair, such as
 * "relatives", since that comparison decides the score.
 * @param {Explanation} explanation
 * @returns {Step[]}
 */
function stepsOf({ prior, facts, moved, correction }) {
  const sum = (/** @type {string} */ name, /** @type {import("./types").Bits | undefined} */ bits) =>
    bits ? [{ name, values: ["", ""], agreement: "", bits }] : [];
  let total = 0;
  return [
    ...sum("Starting odds", prior),
    ...facts,
    ...sum("A move", moved),
    ...sum("Learnt from answers", correction),
  ]
    .filter(
      ({ values, agreement, bits }) => bits.rival || (agreement !== "no_evidence" && values.some(Boolean)),
    )
    .map(({ name, values, agreement, bits }) => ({
      name,
      values,
      agreement,
      from: total,
      to: (total += bits.rival),
    }));
}

/** @param {number} bits */
function signed(bits) {
  const rounded = Math.round(10 * bits) / 10;
  return `${rounded > 0 ? "+" : ""}${rounded.toFixed(1)}`;
}

/** @param {Explanation} explanation */
export function drawWaterfall(explanation) {
  const { ids, total, rival, probability, ground, decision } = explanation;
  const steps = [
    ...stepsOf(explanation),
    { name: "Total", values: ["", ""], agreement: "", from: 0, to: total.rival },
  ];
  const low = Math.min(-1, ...steps.map(({ to }) => to));
  const high = Math.max(1, ...steps.map(({ to }) => to));
  const share = (/** @type {number} */ bits) => `${(100 * bits) / (high - low)}%`;
  const rows = steps.map(({ name, values: [a, b], agreement, from, to }) => {
    const [bar, zero] = [box(to < from ? "bar against" : "bar for"), box("zero")];
    Object.assign(bar.style, { left: share(Math.min(from, to) - low), width: share(Math.abs(to - from)) });
    zero.style.left = share(-low);
    return row(
      make("th", { scope: "row" }, factNames.get(name) || name),
      valueCell(a, agreement === "equal" ? a : b),
      valueCell(b, agreement === "equal" ? b : a),
      cell(agreement.replace(/_/g, " "), "quiet term"),
      cell(signed(to - from), "number"),
      cell([zero, bar], "track"),
    );
  });
  return box(
    "waterfall",
    table(["", ...ids, "Agreement", "Bits", "against ← → for"], rows),
    note(
      `Each bit doubles the odds that the two are one entity and not two ${rivals.get(rival) || "strangers"}. `,
      "The line is even odds. The probability is ",
      make("b", {}, percent(probability)),
      grounds.get(ground) || "",
      ".",
      !!decision &&
        ` A person has decided that they are ${decision === "same" ? "the same" : decision}, which outranks it.`,
    ),
  );
}

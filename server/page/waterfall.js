/* Why a pair has its score: each weight is a bar that starts where the one before it ended. */
import { findMarks } from "./api.js";
import { box, cell, make, note, percent, row, table } from "./elements.js";
import { comparedFirst, valueCell } from "./values.js";

/** @typedef {import("./types").Explanation} Explanation */
/** @typedef {{name: string, values: string[], agreement: string, bits: import("./types").Bits}} Step */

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
const leads = new Map([
  ["best_by_far", "each is by far the other's closest record"],
  ["best", "each is the other's closest record"],
  ["tied", "another record is just as close"],
  ["best_for_one", "one of them has a closer record"],
  ["outdone", "each of them has a closer record"],
]);
const sums = new Map([
  ["Starting odds", "before any value is compared"],
  ["A move", "another address, which counts once for all its parts"],
]);

const rivalOf = (/** @type {Explanation} */ { rival }) => rivals.get(rival) || "strangers";
const isZero = (/** @type {number} */ bits) => !Math.round(10 * bits);
const isCompared = (/** @type {Step} */ { agreement }) => agreement !== "missing" && agreement !== "no_evidence";

/** @param {string[]} items */
const listed = (items) =>
  items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items[items.length - 1]}` : items.join("");

/** @param {Explanation} explanation */
export function inOneSentence({ facts, moved, ground, decision }) {
  const compared = facts.filter((fact) => !factNames.has(fact.name) && isCompared(fact));
  const differs = (/** @type {Step} */ { agreement, bits }) => agreement === "different" || bits.stranger < 0;
  const clause = (/** @type {string} */ verb, /** @type {(fact: Step) => boolean} */ fits) => {
    const names = compared.filter(fits).map(({ name }) => name);
    return names.length ? [`${verb} in ${listed(names)}`] : [];
  };
  const clauses = [
    ...clause("agree", ({ agreement }) => agreement === "equal"),
    ...clause("are close", (fact) => fact.agreement !== "equal" && !differs(fact)),
    ...clause("differ", (fact) => fact.agreement !== "equal" && differs(fact)),
  ];
  return [
    decision === "same" ? "A person has joined them; they " : "They ",
    clauses.join("; they ") || "have no value to compare",
    moved ? ", as after a move" : "",
    ground === "same_if_equal" ? ", and one of the equal columns decides." : ".",
  ].join("");
}

/**
 * Says what a line's agreement means where its name does not, and why a weight is 0.0.
 * @param {Step} step
 * @param {Explanation} explanation
 * @param {(string | undefined)[]} marks Of its two values.
 */
function remarkOn(step, explanation, marks) {
  const { name, values, agreement, bits } = step;
  if (name === "(lead)") return leads.get(agreement) || "";
  if (!agreement) return sums.get(name) || "";
  if (!isZero(bits.rival)) return "";
  if (marks.includes("filler")) return "a filler counts as empty";
  if (!values.every(Boolean) && !factNames.has(name)) return "one is empty, which says nothing";
  if (!isZero(bits.stranger)) return `as usual for ${rivalOf(explanation)} as for duplicates`;
  if (explanation.moved && isCompared(step)) return "counted in the move or another line";
  return "adds nothing to the other lines";
}

/**
 * The bars of the chart. Each weight compares "the same" with the likeliest other explanation of the pair, such as
 * "relatives", since that comparison decides the score.
 * @param {Explanation} explanation
 * @returns {Step[]}
 */
function stepsOf({ prior, facts, moved, correction }) {
  const sum = (/** @type {string} */ name, /** @type {import("./types").Bits | undefined} */ bits) =>
    bits ? [{ name, values: ["", ""], agreement: "", bits }] : [];
  return [
    ...sum("Starting odds", prior),
    ...facts,
    ...sum("A move", moved),
    ...sum("Learnt from answers", correction),
  ].filter(({ values, bits }) => bits.rival || values.some(Boolean));
}

/** @param {number} bits */
function signed(bits) {
  const rounded = Math.round(10 * bits) / 10;
  return `${rounded > 0 ? "+" : ""}${rounded.toFixed(1)}`;
}

/** @param {Explanation} explanation */
export async function drawWaterfall(explanation) {
  const { ids, facts, total, probability, ground, decision } = explanation;
  const sideOf = (/** @type {number} */ side) =>
    Object.fromEntries(facts.map(({ name, values }) => [name, values[side]]));
  const [a, b] = [sideOf(0), sideOf(1)];
  const { base, rows: marks } = await findMarks(a, [b]);
  let sum = 0;
  const steps = [
    ...stepsOf(explanation)
      .filter(({ name }) => base[name] !== "no_evidence" && marks[0][name] !== "no_evidence")
      .map((step) => ({ ...step, from: sum, to: (sum += step.bits.rival) })),
    { name: "Total", values: ["", ""], agreement: "", bits: total, from: 0, to: total.rival },
  ];
  const low = Math.min(-1, ...steps.map(({ to }) => to));
  const high = Math.max(1, ...steps.map(({ to }) => to));
  const share = (/** @type {number} */ bits) => `${(100 * bits) / (high - low)}%`;
  const rows = steps.map((step) => {
    const { name, agreement, from, to } = step;
    const remark = remarkOn(step, explanation, [base[name], marks[0][name]]);
    const isPlain = agreement === "equal" || !!base[name] || !!marks[0][name];
    const [bar, zero] = [box(to < from ? "bar against" : "bar for"), box("zero")];
    Object.assign(bar.style, { left: share(Math.min(from, to) - low), width: share(Math.abs(to - from)) });
    zero.style.left = share(-low);
    return row(
      make("th", { scope: "row" }, factNames.get(name) || name),
      step.values.map((value, side) => valueCell(value, step.values[isPlain ? side : 1 - side])),
      cell(
        [
          isCompared(step) && agreement.replace(/_/g, " "),
          !!remark && make("small", { className: "remark" }, remark),
        ],
        "quiet agreement",
      ),
      cell(signed(to - from), "number"),
      cell([zero, bar], "track"),
    );
  });
  return box(
    "waterfall",
    table(["", ...ids, "Agreement", "Bits", "against ← → for"], rows),
    note(
      `Each bit doubles the odds that the two are one entity and not two ${rivalOf(explanation)}. `,
      "The line is even odds. The probability is ",
      make("b", {}, percent(probability)),
      grounds.get(ground) || "",
      ".",
      !!decision &&
        ` A person has decided that they are ${decision === "same" ? "the same" : decision}, which outranks it.`,
      " ",
      comparedFirst(facts.map(({ name }) => name), [base, ...marks]).remark,
    ),
  );
}

/* Decisions in words, and the choice that is offered where someone else's are in the way. */
import { box, button, make } from "./elements.js";

/** @typedef {import("./types").Decision} Decision */
/** @typedef {import("./types").Pair} Pair */
/** @typedef {import("./types").Wanted} Wanted */

export const verdicts = { same: "the same", different: "different", unsure: "unsure", none: "undecided" };

/**
 * It is the same in either order.
 * @param {Pair} pair
 */
export const keyOf = ({ id_a, id_b }) => JSON.stringify([id_a, id_b].sort());

/**
 * @param {Pair} pair
 * @param {Wanted["decision"]} decision
 * @param {Wanted["was"]} was
 * @returns {Wanted}
 */
export const wanted = ({ id_a, id_b }, decision, was) => ({ id_a, id_b, decision, was });

/**
 * What undoes them, unless they have been changed since.
 * @param {Wanted[]} decisions
 */
export const reversed = (decisions) => decisions.map((each) => wanted(each, each.was, each.decision));

/** @param {Pair & {decision: Wanted["decision"]}} decision */
export const inWords = ({ id_a, id_b, decision }) => [
  make("bdi", {}, id_a),
  " and ",
  make("bdi", {}, id_b),
  `: ${verdicts[decision]}`,
];

/** @param {Decision} decision */
export const whoAndWhen = ({ by, time }) =>
  make(
    "span",
    { className: "quiet" },
    "by ",
    make("bdi", {}, by),
    ", ",
    make("time", { dateTime: time }, new Date(time).toLocaleString("sv").slice(0, -":00".length)), /* as in ISO 8601 */
  );

/**
 * @param {Decision[]} others Those that are in the way.
 * @param {Wanted[]} own
 * @param {() => void} keep
 * @param {(decisions: Wanted[]) => void} replace Gets `own`, amended to replace or withdraw one of the others.
 */
export function drawClash(others, own, keep, replace) {
  const isOwnPair = (/** @type {Decision} */ other) => own.some((each) => keyOf(each) === keyOf(other));
  const overruling = (/** @type {Decision} */ other) =>
    isOwnPair(other)
      ? own.map((each) => (keyOf(each) === keyOf(other) ? { ...each, was: other.decision } : each))
      : [wanted(other, "none", other.decision), ...own];
  const element = box(
    "warning clash",
    make("b", {}, others.every(isOwnPair) ? "This pair was decided meanwhile." : "This goes against other decisions."),
    " Yours has not been stored.",
    others.map((other) =>
      box(
        "actions",
        make("span", {}, inWords(other), " ", whoAndWhen(other)),
        button(isOwnPair(other) ? "Replace it with mine" : "Withdraw it, and store mine", () =>
          replace(overruling(other)),
        ),
      ),
    ),
    box("actions", button(others.length === 1 ? "Keep it" : "Keep them", keep)),
  );
  element.setAttribute("role", "alert");
  return element;
}

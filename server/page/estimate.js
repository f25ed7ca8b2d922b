/* What an audit's answers say of the clusters. */
import { box, counted, make, note, percent, tile } from "./elements.js";

/** @param {string} label @param {import("./types").Interval | null} interval */
const drawInterval = (label, interval) =>
  interval
    ? tile(
        label,
        percent(interval.value),
        `${percent(interval.low)} to ${percent(interval.high)}, from ${counted(interval.answers, "answer")}`,
      )
    : tile(label, "n/a", "no answers yet");

/** @param {import("./types").Estimate} estimate */
export function drawEstimate({ precision, recall, unanswered, threshold }) {
  return [
    box(
      "tiles quality",
      drawInterval("Estimated precision", precision),
      drawInterval("Estimated recall", recall),
    ),
    unanswered > 0 &&
      note(
        `This leaves out ${counted(unanswered, "question")} that had no sure answer. `,
        "If those are many, it covers only the easier pairs.",
      ),
    note(
      "Precision is the share of the pairs in clusters that are right, " +
        "and recall the share of the true pairs that were found. " +
        "The ranges are 95% intervals. " +
        "This recall cannot see duplicates that had too little in common to be compared. ",
      !!threshold &&
        (threshold.suggested === threshold.present
          ? `The answers give no reason to change the threshold of ${threshold.present}.`
          : [
              "The answers favour another threshold: ",
              make("code", {}, `doppel rebuild --threshold ${threshold.suggested}`),
              ".",
            ]),
    ),
  ];
}

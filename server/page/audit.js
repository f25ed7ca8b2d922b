/* A random sample of pairs, and the estimate that its answers give. No score is shown, so that none sways them. */
import { audit, findRecord, get } from "./api.js";
import { keyOf } from "./clash.js";
import { addressOf, box, button, empty, failure, fill, link, make, note, waiting } from "./elements.js";
import { drawEstimate } from "./estimate.js";
import { drawProgress, startReviewPrompt } from "./interview.js";

const QUESTIONS_AT_A_SITTING = 150;

/**
 * Shows the estimate, and refreshes it in the background. The server reads the whole state for each estimate, so
 * the next question does not wait for it, and only one request is under way at a time.
 */
function watchEstimate() {
  const element = box("estimate", waiting("Reading the estimate…"));
  let requests = 0;
  async function refresh() {
    if (requests++) return;
    for (; requests; requests = Math.min(requests - 1, 1))
      try {
        const { estimate } = await get("estimate");
        fill(
          element,
          estimate
            ? drawEstimate(estimate)
            : note("The estimate appears with the first answer, and narrows with each."),
        );
      } catch (error) {
        fill(element, failure(error, refresh));
      }
  }
  refresh();
  return { element, refresh };
}

/** @type {import("./types").Screen} */
export function drawAudit({ columns }) {
  const estimate = watchEstimate();
  const progress = box("figures");
  const stage = box("sitting");

  /* The sample is drawn only when the user starts the audit. From then on, a decision about one of its pairs
   * counts as an audit's answer, from which the model does not learn. */
  function startAudit() {
    /** @type {import("./types").Question[]} */
    let questions = [];
    let sample = "";
    let hasEnded = false;
    /** @type {Set<string>} */
    const answered = new Set();

    /**
     * The questions were read at the start of the sitting, so each one's records are read again.
     * @param {Set<string>} passed
     */
    async function next(passed) {
      if (!sample) await audit(QUESTIONS_AT_A_SITTING).then((drawn) => ({ questions, sample } = drawn));
      hasEnded = (await get("audit")).sample !== sample;
      const text = `${answered.size} of ${questions.length} answered at this sitting`;
      fill(progress, !hasEnded && questions.length > 0 && drawProgress(answered.size, questions.length, text));
      if (hasEnded) estimate.refresh();
      for (const question of hasEnded ? [] : questions) {
        if (answered.has(keyOf(question)) || passed.has(keyOf(question))) continue;
        const [a, b] = await Promise.all([question.id_a, question.id_b].map(findRecord));
        if (a && b) return { ...question, values_a: a.values, values_b: b.values };
        passed.add(keyOf(question));
      }
      return undefined;
    }

    function whenNone() {
      if (hasEnded)
        return empty(
          "This audit has ended",
          "The records have been judged again, so its sample no longer stands for the clusters. ",
          button("Start a new audit", startAudit),
        );
      return questions.length
        ? empty("This sitting is done", "More answers narrow the estimate. ", button("Go on", startAudit))
        : empty("There is nothing to ask", "The sample has no pair that lacks an answer.");
    }

    /** @param {import("./types").Question} question @param {boolean} isAnswered */
    function changed(question, isAnswered) {
      answered[isAnswered ? "add" : "delete"](keyOf(question));
      estimate.refresh();
    }

    fill(stage, startReviewPrompt(columns, { next, changed, whenNone, sample: () => sample }).element);
  }

  fill(
    stage,
    box(
      "card",
      empty(
        "Measure the result",
        "You can stop at any time: the answers so far are a fair sample. If you mean to ",
        link(addressOf("review"), "review"),
        ", do that first.",
      ),
      box("actions pager", button("Start", startAudit, "primary")),
    ),
  );
  return [
    make("h1", {}, "Audit"),
    note(
      "These pairs are drawn at random, so most are easy. " +
        "Their answers mend the pairs that are wrong, and teach nothing.",
    ),
    box("desk", stage, make("aside", {}, progress, make("h2", {}, "The estimate"), estimate.element)),
  ];
}

/* A random sample of pairs, and the estimate that its answers give. No score is shown, so that none sways them. */
import { audit, get } from "./api.js";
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
    /** @type {Promise<{questions: import("./types").Question[]}> | undefined} */
    let sample;
    let done = 0;
    fill(
      stage,
      startReviewPrompt(columns, {
        async next() {
          sample = sample || audit(QUESTIONS_AT_A_SITTING);
          const { questions } = await sample.catch((error) => {
            sample = undefined;
            throw error;
          });
          fill(
            progress,
            questions.length > 0 &&
              drawProgress(done, questions.length, `${done} of ${questions.length} answered at this sitting`),
          );
          return questions[done];
        },
        changed(_question, isAnswered) {
          done += isAnswered ? 1 : -1;
          estimate.refresh();
        },
        whenNone: () =>
          done
            ? empty("This sitting is done", "More answers narrow the estimate. ", button("Go on", startAudit))
            : empty("There is nothing to ask", "The sample has no pair that lacks an answer."),
      }).element,
    );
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

/* The questions that teach the most, and what their answers would change. */
import { get } from "./api.js";
import { keyOf } from "./clash.js";
import { addressOf, box, button, counted, empty, fill, grouped, link, make, note, tile } from "./elements.js";
import { drawProgress, startReviewPrompt } from "./interview.js";
import { offerChange } from "./outcome.js";

const USUALLY_ENOUGH = 100;
const MOST_QUESTIONS = 2000;

/** @type {import("./outcome").Offer} */
const unlearning = {
  change: { change: "unlearn" },
  title: "Go back to before the last Apply?",
  remark: "If you go back, the answers that it applied, and any since, still settle their own pairs but teach no more.",
};

/** @type {import("./types").Screen} */
export function drawReview({ columns }) {
  const figures = box("figures");
  const outlet = box("outlet");
  const applier = Object.assign(button("Apply to all records…", apply, "primary"), { disabled: true });
  const undoer = Object.assign(button("Undo the last Apply…", () => offer(unlearning)), { hidden: true });
  let hasNewAnswers = false;

  /** @param {Set<string>} passed */
  async function next(passed) {
    const {
      questions,
      effect: { answers, applied, linked, unlinked },
    } = await get("review", { count: String(Math.min(passed.size + 1, MOST_QUESTIONS)) });
    applier.disabled = !answers && !linked && !unlinked;
    undoer.hidden = !applied;
    hasNewAnswers = answers > applied;
    fill(
      figures,
      drawProgress(
        answers,
        USUALLY_ENOUGH,
        `${counted(answers, "answer")} to learn from; ${USUALLY_ENOUGH} are usually enough`,
      ),
      make("h2", {}, "What they would change"),
      box("tiles", tile("Pairs linked", grouped(linked)), tile("Pairs unlinked", grouped(unlinked))),
    );
    return questions.find((question) => !passed.has(keyOf(question)));
  }

  const reviewPrompt = startReviewPrompt(columns, {
    next,
    changed: () => fill(outlet),
    whenNone: () =>
      empty(
        "There is nothing to ask",
        "No other pair is in doubt. An ",
        link(addressOf("audit"), "audit"),
        " measures the result.",
      ),
  });

  /** @param {import("./outcome").Offer} chosen */
  function offer(chosen) {
    offerChange(outlet, columns, chosen, reviewPrompt.restart);
  }

  function apply() {
    offer({ change: { change: "learn" }, title: "Apply what the answers teach?", back: hasNewAnswers && unlearning });
  }

  return [
    make("h1", {}, "Review"),
    note(
      "These are the pairs that doppel is least sure of. " +
        "Each answer settles its pair at once, and teaches it about others.",
    ),
    box(
      "desk",
      reviewPrompt.element,
      make("aside", {}, figures, applier, undoer, note("You see what would change before anything does.")),
    ),
    outlet,
  ];
}

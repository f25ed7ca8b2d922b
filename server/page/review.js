/* The questions that teach the most, and what their answers would change. */
import { get, learn } from "./api.js";
import {
  addressOf,
  box,
  button,
  counted,
  empty,
  fill,
  grouped,
  link,
  make,
  note,
  perform,
  tile,
} from "./elements.js";
import { drawProgress, startReviewPrompt } from "./interview.js";

const USUALLY_ENOUGH = 100;

/** @type {import("./types").Screen} */
export function drawReview({ columns }) {
  const figures = box("figures");
  const outlet = box("outlet");
  const applier = Object.assign(button("Apply to all records", apply, "primary"), { disabled: true });

  async function next() {
    const {
      questions,
      effect: { answers, linked, unlinked },
    } = await get("review");
    applier.disabled = !answers;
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
    return questions[0];
  }

  const reviewPrompt = startReviewPrompt(columns, {
    next,
    changed: () => fill(outlet),
    whenNone: () =>
      empty(
        "There is nothing to ask",
        "No pair is in doubt. An ",
        link(addressOf("audit"), "audit"),
        " measures the result.",
      ),
  });

  function apply() {
    perform(outlet, "Judging all records again…", async () => {
      await learn();
      reviewPrompt.restart();
      return box(
        "done",
        make(
          "span",
          {},
          "All records have been judged again. ",
          link(addressOf("overview"), "See the result"),
        ),
      );
    });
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
      make("aside", {}, figures, applier, outlet, note("Applying ends an audit's estimate, so audit last.")),
    ),
  ];
}

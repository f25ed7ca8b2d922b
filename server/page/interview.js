/* Asks about one pair after another, by keyboard or mouse. Each answer is stored at once, and can be taken back. */
import { decide } from "./api.js";
import { decisionOf } from "./corrections.js";
import { box, button, failure, fill, make, perform, waiting } from "./elements.js";
import { sideBySide } from "./values.js";

/** @typedef {import("./types").Content} Content */
/** @typedef {import("./types").Question} Question */
/**
 * @typedef {object} Questioner
 * @property {() => Promise<Question | undefined>} next The first question that has no answer, if there is one.
 * @property {(question: Question, isAnswered: boolean) => void} changed It was answered, or its answer taken back.
 * @property {() => Content} whenNone
 */

const verdicts = { same: "the same", different: "different", unsure: "unsure" };

/** @param {string} key @param {string} label @param {() => void} press */
function keyButton(key, label, press) {
  const element = button([make("kbd", {}, key.toUpperCase()), label], press);
  element.dataset.key = key;
  element.setAttribute("aria-keyshortcuts", key);
  return element;
}

/** @param {string[]} columns @param {Questioner} questioner */
export function startReviewPrompt(columns, questioner) {
  /** @type {Question[]} */
  const answered = [];
  /** @type {Question | undefined} */
  let current;
  const stage = box("stage");
  const outlet = box("outlet");
  const choices = [
    keyButton("y", "Same", () => answer("same")),
    keyButton("n", "Different", () => answer("different")),
    keyButton("u", "Unsure", () => answer("unsure")),
  ];
  const back = keyButton("b", "Undo", undo);

  /** @param {Question | undefined} question @param {Content} [otherwise] */
  function show(question, otherwise = false) {
    current = question;
    for (const choice of choices) choice.disabled = !question;
    back.disabled = !answered.length;
    fill(
      stage,
      question
        ? sideBySide(
            columns,
            { id: question.id_a, values: question.values_a },
            { id: question.id_b, values: question.values_b },
          )
        : otherwise,
    );
  }

  async function advance() {
    try {
      const question = await questioner.next();
      show(question, !question && questioner.whenNone());
    } catch (error) {
      show(undefined, failure(error, restart));
    }
  }

  function restart() {
    show(undefined, waiting("Choosing a question… The first reads all records, which takes a while if they are many."));
    advance();
  }

  /** @param {keyof verdicts} decision */
  function answer(decision) {
    const question = current;
    if (question)
      perform(outlet, "Storing the answer…", async () => {
        await decide([decisionOf(question, decision)]);
        answered.push(question);
        questioner.changed(question, true);
        await advance();
        return [
          "Stored for ",
          make("bdi", {}, question.id_a),
          " and ",
          make("bdi", {}, question.id_b),
          `: ${verdicts[decision]}.`,
        ];
      });
  }

  function undo() {
    perform(outlet, "Taking the answer back…", async () => {
      const question = answered[answered.length - 1];
      await decide([decisionOf(question, "none")]);
      answered.pop();
      questioner.changed(question, false);
      await questioner.next(); /* for the figures that come with it */
      show(question);
      return "The answer has been taken back.";
    });
  }

  restart();
  return {
    restart,
    element: box(
      "card review-prompt",
      make("h2", {}, "Are these two the same?"),
      stage,
      box("controls", box("actions", choices, back), outlet),
    ),
  };
}

/** @param {number} done @param {number} goal @param {string} text */
export const drawProgress = (done, goal, text) =>
  make("label", { className: "progress" }, text, make("progress", { value: done, max: goal }));

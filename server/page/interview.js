/* Asks about one pair after another, by keyboard or mouse. Each answer is stored at once, and can be taken back. */
import { author, decide, isConflict } from "./api.js";
import { drawClash, inWords, keyOf, reversed, wanted } from "./clash.js";
import { addressOf, box, button, failure, fill, link, make, note, perform, waiting } from "./elements.js";
import { sideBySide } from "./values.js";

/** @typedef {import("./types").Content} Content */
/** @typedef {import("./types").Question} Question */
/** @typedef {import("./types").Wanted} Wanted */
/**
 * @typedef {object} Questioner
 * @property {(passed: Set<string>) => Promise<Question | undefined>} next
 *   The first question that has no answer and whose pair has not been passed over, if there is one.
 * @property {(question: Question, isAnswered: boolean) => void} changed It was answered, or its answer taken back.
 * @property {() => Content} whenNone
 * @property {() => string} [sample] That of the audit which asks.
 */

/* Nobody reads a pair in less, so an answer that comes sooner was meant for the pair before. */
const READING_MILLISECONDS = 400;

/** @param {string} key @param {string} label @param {() => void} press */
function keyButton(key, label, press) {
  const element = button([make("kbd", {}, key.toUpperCase()), label], press);
  element.dataset.key = key;
  element.setAttribute("aria-keyshortcuts", key);
  return element;
}

/** @param {Question} question */
const recordsOf = ({ id_a, id_b, values_a, values_b }) => [
  { id: id_a, values: values_a },
  { id: id_b, values: values_b },
];

/** @param {string[]} columns @param {Questioner} questioner */
export function startReviewPrompt(columns, questioner) {
  /** @type {{question: Question, decisions: Wanted[]}[]} This tab's own steps. A skip has no decisions. */
  const steps = [];
  /** @type {Set<string>} */
  const passed = new Set();
  /** @type {Question | undefined} */
  let current;
  let readingTimer = 0;
  const stage = box("stage");
  const outlet = box("outlet");
  const choices = [
    keyButton("y", "Same", () => answer("same")),
    keyButton("n", "Different", () => answer("different")),
    keyButton("u", "Unsure", () => answer("unsure")),
    keyButton("s", "Skip", skip),
  ];
  const back = keyButton("b", "Undo", undo);

  /** @param {Question | undefined} question @param {Content} content */
  function show(question, content) {
    /* The last pair may have been read to its end, where the next one's first values would be out of sight. */
    if (current && stage.getBoundingClientRect().top < 0) stage.scrollIntoView();
    current = question;
    for (const choice of choices) choice.disabled = !question;
    back.disabled = !steps.length;
    fill(stage, content);
    stage.setAttribute("aria-busy", "true");
    clearTimeout(readingTimer);
    readingTimer = setTimeout(() => stage.removeAttribute("aria-busy"), READING_MILLISECONDS);
  }

  const seenQuestion = () => (stage.hasAttribute("aria-busy") ? undefined : current);

  /** @param {Question} question */
  async function ask(question) {
    const [a, b] = recordsOf(question);
    show(question, await sideBySide(columns, a, b));
  }

  async function advance() {
    try {
      const question = await questioner.next(passed);
      if (question) await ask(question);
      else show(undefined, questioner.whenNone());
    } catch (error) {
      show(undefined, failure(error, restart));
    }
  }

  function restart() {
    show(undefined, waiting("Choosing a question… The first reads all records, which takes a while if they are many."));
    advance();
  }

  /** @param {Question} question @param {string} message */
  function passOver(question, message) {
    perform(outlet, "Choosing a question…", async () => {
      passed.add(keyOf(question));
      steps.push({ question, decisions: [] });
      await advance();
      return message;
    });
  }

  function skip() {
    const question = seenQuestion();
    if (question) passOver(question, "Skipped. Nothing was stored.");
  }

  /** @param {Question} question @param {Wanted[]} decisions The last is the answer. */
  function store(question, decisions) {
    perform(outlet, "Storing the answer…", async () => {
      const shown = { records: recordsOf(question), audit: questioner.sample?.() };
      try {
        const isOwn = await decide(decisions, shown);
        if (isOwn) steps.push({ question, decisions });
        questioner.changed(question, true);
        await advance();
        return [isOwn ? "Stored for " : "Already stored for ", inWords(decisions[decisions.length - 1]), "."];
      } catch (error) {
        if (!isConflict(error)) throw error;
        if (error.conflict === "clash")
          return drawClash(
            error.decisions,
            decisions,
            () => passOver(question, "The other decision stands."),
            (amended) => store(question, amended),
          );
        await advance();
        return box("warning", `${error.message} Your answer was not stored.`);
      }
    });
  }

  /** @param {Wanted["decision"]} decision */
  function answer(decision) {
    const question = seenQuestion();
    if (question) store(question, [wanted(question, decision, "none")]);
  }

  function undo() {
    perform(outlet, "Taking the answer back…", async () => {
      const { question, decisions } = steps[steps.length - 1];
      try {
        if (decisions.length) await decide(reversed(decisions), { audit: questioner.sample?.() });
      } catch (error) {
        if (!isConflict(error)) throw error;
        steps.pop();
        back.disabled = !steps.length;
        return box(
          "warning",
          error.conflict === "audit_ended" ? "The audit has ended" : "That answer has been changed elsewhere since",
          ", so nothing was undone. ",
          link(addressOf("decisions", { id: question.id_a }), "See the decisions"),
        );
      }
      steps.pop();
      passed.delete(keyOf(question));
      if (decisions.length) questioner.changed(question, false);
      await questioner.next(passed); /* for the figures that come with it */
      await ask(question);
      return decisions.length > 0 && "The answer has been taken back.";
    });
  }

  restart();
  return {
    restart,
    element: box(
      "sitting",
      box(
        "card review-prompt",
        make("h2", {}, "Are these two the same?"),
        stage,
        box("controls", box("actions", choices, back), outlet),
      ),
      note(
        "Answers are signed ",
        make("b", {}, author.get()),
        ". Under ",
        link(addressOf("decisions"), "Decisions"),
        " you can give your name, and change any earlier answer.",
      ),
    ),
  };
}

/** @param {number} done @param {number} goal @param {string} text */
export const drawProgress = (done, goal, text) =>
  make("label", { className: "progress" }, text, make("progress", { value: done, max: goal }));

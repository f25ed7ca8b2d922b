/* What each column holds, and the way to correct a role or a subject. */
import { get } from "./api.js";
import { box, button, cell, counted, fill, grouped, make, note, percent, perform, row, table } from "./elements.js";
import { offerChange } from "./outcome.js";

/** @typedef {import("./types").Column} Column */

const subjects = [
  ["entity", "the entity itself"],
  ["companion", "a companion, such as a mother or an employer"],
  ["occasion", "the occasion, such as an order or a clerk"],
];

const spaced = (/** @type {string} */ name) => name.replace(/_/g, " ");

/** @param {import("./types").Tally[]} [tallies] */
const drawTallies = (tallies = []) =>
  tallies.map(({ value, count }) =>
    make("span", { className: "chip" }, make("bdi", { title: value }, value), make("small", {}, grouped(count))),
  );

/**
 * @param {string} name
 * @param {string[][]} choices Values and their labels.
 * @param {string} given
 * @param {string} now
 */
function drawChoice(name, choices, given, now) {
  const inferred = ["", given ? "Let doppel infer it" : `As inferred: ${spaced(now)}`];
  return make(
    "select",
    { name },
    [inferred, ...choices].map(([value, label]) => make("option", { value, selected: value === given }, label)),
  );
}

/**
 * @param {Element} outlet
 * @param {string[]} columns
 * @param {Column} column
 * @param {() => unknown} changed
 */
export function editColumn(outlet, columns, { name, role, subject }, changed) {
  perform(outlet, "Reading the settings…", async () => {
    const { roles, given_roles, given_subjects, fixed } = await get("columns");
    if (fixed) return box("warning", "The model was given with --model, so its roles cannot be changed here.");
    const givenIn = (/** @type {Record<string, string>} */ map) => new Map(Object.entries(map)).get(name) || "";
    const given = { role: givenIn(given_roles), subject: givenIn(given_subjects) };
    const labelled = roles.sort().map((each) => [each, each === "none" ? "none: do not compare it" : spaced(each)]);
    const [roleChoice, subjectChoice] = [
      drawChoice("role", labelled, given.role, role),
      drawChoice("subject", subjects, given.subject, subject),
    ];
    /** @param {{role: string, subject: string}} to @returns {import("./outcome").Offer} */
    const offerOf = (to) => ({
      change: { change: "column", column: name, ...to },
      title: `${name}: role ${spaced(to.role) || "inferred"}, subject ${to.subject || "inferred"}`,
    });
    const see = () => {
      const offer = offerOf({ role: roleChoice.value, subject: subjectChoice.value });
      offerChange(outlet, columns, { ...offer, back: offerOf(given) }, changed);
    };
    return box(
      "card",
      make("h2", {}, "The column ", make("bdi", {}, name)),
      box(
        "actions",
        make("label", { className: "field" }, "holds", roleChoice),
        make("label", { className: "field" }, "and describes", subjectChoice),
      ),
      note(
        "A companion's columns can tell namesakes apart, but prove nothing. The occasion's are not compared. ",
        "If you give only a role, the column describes the entity.",
      ),
      box(
        "actions",
        button("See what would change", see, "primary"),
        button("Cancel", () => fill(outlet)),
      ),
    );
  });
}

/** @param {import("./types").Profile} profile @param {((column: Column) => void) | false} edit */
export function drawColumns(profile, edit) {
  const headings = ["Column", "Role", "Filled", "Distinct", "Commonest", "Fillers"];
  const rows = profile.columns.map((column) => {
    const element = row(
      make("th", { scope: "row" }, column.name),
      cell([
        edit
          ? Object.assign(button(spaced(column.role), () => edit(column), "small editable"), {
              ariaLabel: `Change the role or subject of ${column.name}`,
            })
          : spaced(column.role),
        !!column.why && make("small", { className: "remark" }, `of the ${column.subject}: ${column.why}`),
      ]),
      cell([make("meter", { value: column.filled }), percent(column.filled)], "number"),
      cell(grouped(column.distinct), "number"),
      cell(drawTallies(column.commonest)),
      cell(column.filler_share > 0 && [`${percent(column.filler_share)} `, drawTallies(column.fillers)]),
    );
    headings.forEach((heading, place) => (element.cells[place].dataset.label = heading));
    return element;
  });
  return [
    note(
      !!profile.entity && ["Each row is taken for one ", make("b", {}, profile.entity), ". "],
      "A column's role decides how it is compared",
      edit ? "; click one to correct it. " : ". ",
      "Fillers are what people type where they have no value, and count as empty. ",
      `The figures are from ${counted(profile.sampled, "record")}.`,
    ),
    box("columns", table(headings, rows)),
  ];
}

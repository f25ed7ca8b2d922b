/* The decisions, newest first. Each can be changed or undone by itself. */
import { author, decide, get, isConflict } from "./api.js";
import { drawClash, inWords, reversed, verdicts, wanted, whoAndWhen } from "./clash.js";
import {
  addressOf,
  box,
  button,
  counted,
  drawPager,
  empty,
  fill,
  link,
  loaded,
  make,
  note,
  pageOf,
  perform,
  searchForm,
  section,
} from "./elements.js";
import { sideBySide } from "./values.js";

/** @typedef {import("./types").Content} Content */
/** @typedef {import("./types").Entry} Entry */
/** @typedef {import("./types").Values} Values */
/** @typedef {import("./types").Wanted} Wanted */
/** @typedef {(decisions: Wanted[], message: Content) => void} Amend */

const PAGE_SIZE = 25;
const ON_A_CLUSTER = 10;
const MOST_RECORDS = 6;
const MOST_NAME_BYTES = 63;

/**
 * Changes decisions, and says so in `outlet`, with a button that undoes the change.
 * @param {Element} outlet
 * @param {() => Promise<unknown>} reload
 */
export function amender(outlet, reload) {
  /** @param {Wanted[]} decisions Those that were just stored. @param {Content} message */
  const announce = (decisions, message) =>
    box(
      "done",
      make("span", {}, message),
      decisions.length > 0 && button("Undo", () => amend(reversed(decisions), "That has been undone.")),
    );

  /** @type {Amend} */
  function amend(decisions, message) {
    perform(outlet, "Storing the change…", async () => {
      try {
        const isOwn = await decide(decisions);
        await reload();
        return isOwn ? announce(decisions, message) : announce([], "That had been done already.");
      } catch (error) {
        if (!isConflict(error)) throw error;
        await reload();
        return error.conflict === "clash"
          ? drawClash(error.decisions, decisions, () => fill(outlet), (amended) => amend(amended, message))
          : box("warning", `${error.message} Nothing was changed.`);
      }
    });
  }

  return { amend, announce };
}

/** @param {Entry} entry */
function kindOf({ decisions }) {
  const [{ purpose, decision }] = decisions;
  if (decisions.length > 1) return "Take-out";
  if (purpose !== "correction") return purpose === "audit" ? "Audit answer" : "Review answer";
  return decision === "same" ? "Merge" : decision === "different" ? "Take-out" : "Correction";
}

/** @param {string[]} columns @param {string} id @param {Values} values */
const drawBrief = (columns, id, values) =>
  box(
    "brief",
    link(addressOf("cluster", { id }), id),
    " ",
    make("bdi", { className: "quiet" }, columns.map((column) => values[column]).filter(Boolean).join(" · ")),
  );

/** @param {string[]} columns @param {Entry} entry @param {Record<string, Values>} values @param {Amend} amend */
function drawEntry(columns, entry, values, amend) {
  const { id, decisions } = entry;
  const [first] = decisions;
  const others = decisions.map(({ id_a, id_b }) => (id_a === id ? id_b : id_a));
  const title = () =>
    decisions.length > 1 ? [make("bdi", {}, id), ` is different from ${others.length} records`] : inWords(first);
  const withdrawals = decisions.map((each) => wanted(each, "none", each.decision));
  const changer = (/** @type {Wanted["decision"]} */ to) => {
    const changed = wanted(first, to, first.decision);
    return (
      to !== first.decision &&
      (decisions.length === 1 || to === "same") &&
      button(
        `Make ${verdicts[to]}`,
        () => amend([changed, ...withdrawals.slice(1)], ["Changed to ", inWords(changed), "."]),
        "small",
      )
    );
  };
  const pair = box("loaded");
  const [a, b] = [id, others[0]].map((each) => ({ id: each, values: values[each] }));
  return box(
    "entry",
    box("heading", make("span", { className: "chip" }, kindOf(entry)), make("b", {}, title()), " ", whoAndWhen(first)),
    [id, ...others.slice(0, MOST_RECORDS)].map((each) => drawBrief(columns, each, values[each])),
    others.length > MOST_RECORDS && box("quiet", `and ${others.length - MOST_RECORDS} more`),
    pair,
    box(
      "actions",
      button("Compare", async () => fill(pair, !pair.firstChild && (await sideBySide(columns, a, b))), "small"),
      changer("same"),
      changer("different"),
      changer("unsure"),
      button("Undo", () => amend(withdrawals, ["Withdrawn: ", title(), "."]), "small"),
    ),
  );
}

/**
 * The decisions about the records of one cluster.
 * @param {string[]} columns
 * @param {string} id
 * @param {Amend} amend
 */
export async function drawDecisionsAbout(columns, id, amend) {
  const { total, entries, values } = await get("history", { id, limit: String(ON_A_CLUSTER) });
  return (
    total > 0 &&
    section(
      "Decisions about these records",
      entries.map((entry) => drawEntry(columns, entry, values, amend)),
      total > entries.length && link(addressOf("decisions", { id }), `See all ${total}`),
    )
  );
}

function drawSignature() {
  const input = make("input", { value: author.get(), maxLength: MOST_NAME_BYTES, autocomplete: "name" });
  input.oninput = () => {
    const fits = new TextEncoder().encode(input.value.trim()).length <= MOST_NAME_BYTES;
    input.setCustomValidity(fits ? "" : "That name is too long.");
    if (input.reportValidity()) author.set(input.value.trim());
  };
  return make("label", { className: "field" }, "Sign mine as", input);
}

/** @type {import("./types").Screen} */
export function drawDecisions({ columns }, parameters) {
  const [q, id, page] = [parameters.get("q"), parameters.get("id"), pageOf(parameters)];
  const filter = { ...(q && { q }), ...(id && { id }) };
  const outlet = box("outlet notices");
  const list = box("entries");
  const { amend } = amender(outlet, reload);

  async function reload() {
    const range = { offset: String((page - 1) * PAGE_SIZE), limit: String(PAGE_SIZE) };
    const { total, entries, values } = await get("history", { ...filter, ...range });
    fill(
      list,
      total || q || id
        ? note(
            counted(total, "decision"),
            !!id && [" about the cluster of ", link(addressOf("cluster", { id }), id)],
            q ? " found." : ", newest first.",
            total > 0 && " Where you undo one, the scores decide again.",
          )
        : empty("Nothing has been decided", "Answers, merges and take-outs will be listed here."),
      entries.map((entry) => drawEntry(columns, entry, values, amend)),
      drawPager("decisions", filter, page, Math.ceil(total / PAGE_SIZE)),
    );
    return list;
  }

  return [
    make("h1", {}, "Decisions"),
    box(
      "actions",
      searchForm("Record, author or date", q || "", (words) =>
        location.assign(addressOf("decisions", words ? { q: words } : undefined)),
      ),
      drawSignature(),
    ),
    outlet,
    loaded("Listing the decisions…", reload),
  ];
}

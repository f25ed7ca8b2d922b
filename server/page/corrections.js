/* Taking a record out and merging clusters, as decisions about pairs. Each is shown before it is made, and is made
 * only if the clusters are still as they were shown. */
import { Refusal, decide, get, isConflict, preview } from "./api.js";
import { inWords, keyOf, wanted, whoAndWhen } from "./clash.js";
import { addressOf, box, button, counted, fill, grouped, link, make, note, perform } from "./elements.js";
import { clustersOf, drawGroups } from "./outcome.js";
import { sideBySide } from "./values.js";

/** @typedef {import("./types").Cluster} Cluster */
/** @typedef {import("./types").Content} Content */
/** @typedef {import("./types").Outcome} Outcome */
/** @typedef {import("./types").Row} Row */
/** @typedef {import("./types").Wanted} Wanted */
/**
 * @typedef {object} Desk Where a correction is made.
 * @property {Element} outlet
 * @property {string[]} columns
 * @property {() => unknown} reload
 * @property {(decisions: Wanted[], message: Content, id: string) => Promise<void>} done `id` is the record to show.
 */
/**
 * @typedef {object} Correction
 * @property {[string[], string[]]} sides It replaces all earlier decisions between these two groups of records.
 * @property {Wanted[]} fresh
 * @property {import("./types").Shown} shown
 * @property {(outcome: Outcome) => Content | Promise<Content>} describe
 * @property {string} label
 * @property {Content} message
 * @property {string} staying
 */

const MOST_LISTED = 10;

const idsOf = (/** @type {Cluster} */ cluster) => cluster.records.map(({ id }) => id);
const asShown = (/** @type {Cluster} */ cluster) => ({ size: cluster.size, ids: idsOf(cluster) });

/** @param {[string[], string[]]} sides */
async function decisionsBetween(sides) {
  const [ours, theirs] = sides.map((ids) => new Set(ids));
  return (await get("decisions")).decisions.filter(
    ({ id_a, id_b }) => (ours.has(id_a) && theirs.has(id_b)) || (ours.has(id_b) && theirs.has(id_a)),
  );
}

/**
 * A new decision is a correction, since its pair was chosen for its answer. One that replaces a review's answer
 * stays a review's, so that undoing it leaves all as it was.
 * @param {Wanted[]} fresh
 * @param {import("./types").Decision[]} earlier
 */
function replacing(fresh, earlier) {
  /** @type {Map<string, Wanted>} */
  const decisions = new Map(fresh.map((each) => [keyOf(each), { ...each, purpose: "correction" }]));
  for (const each of earlier)
    decisions.set(keyOf(each), wanted(each, decisions.get(keyOf(each))?.decision || "none", each.decision));
  return [...decisions.values()];
}

/** @param {Desk} desk @param {string} text @param {() => Promise<Content | void>} work */
const performUnlessStale = ({ outlet, reload }, text, work) =>
  perform(outlet, text, () =>
    work().catch((error) => {
      if (!isConflict(error)) throw error;
      const cause = error.conflict === "clash" ? "Another decision about these records has been made." : error.message;
      return box("failure", `${cause} Nothing was changed.`, button("Show it as it is now", reload));
    }),
  );

/** @param {Desk} desk @param {Correction} correction */
function propose(desk, { sides, fresh, shown, describe, label, message, staying }) {
  /** @param {Wanted[]} decisions */
  const confirm = (decisions) =>
    performUnlessStale(desk, "Storing the decision…", async () => {
      const known = new Set(decisions.map(keyOf));
      if ((await decisionsBetween(sides)).some((each) => !known.has(keyOf(each))))
        throw new Refusal({ error: "", conflict: "clash" }, 409);
      const isOwn = await decide(decisions, shown);
      await desk.done(isOwn ? decisions : [], message, staying);
    });

  performUnlessStale(desk, "Working out what would change…", async () => {
    const earlier = await decisionsBetween(sides);
    const decisions = replacing(fresh, earlier);
    const replaced = earlier.filter((each) =>
      decisions.some((other) => keyOf(other) === keyOf(each) && other.decision !== each.decision),
    );
    const outcome = await preview({ decisions, shown });
    return box(
      "card outcome",
      await describe(outcome),
      replaced.length > 0 &&
        box(
          "warning",
          `It replaces ${counted(replaced.length, "earlier decision")}:`,
          make(
            "ul",
            {},
            replaced.slice(0, MOST_LISTED).map((each) => make("li", {}, inWords(each), " ", whoAndWhen(each))),
          ),
        ),
      box(
        "actions",
        button(label, () => confirm(decisions), "primary"),
        button("Cancel", () => fill(desk.outlet)),
      ),
    );
  });
}

/**
 * Decides that a record differs from every other record of its cluster.
 * @param {Desk} desk
 * @param {Cluster} cluster
 * @param {Row} record
 * @param {Wanted[]} [ties] Further decisions, which keep the others together.
 */
export function takeOut(desk, cluster, record, ties = []) {
  const { id } = record;
  const others = idsOf(cluster).filter((other) => other !== id);

  /** @param {Outcome} outcome */
  function describe(outcome) {
    const rest = new Set(others);
    const pieces = [...clustersOf(outcome.records.filter((move) => rest.has(move.id)), "after").values()];
    const tie = (/** @type {import("./types").Move[]} */ piece) =>
      wanted({ id_a: pieces[0][0].id, id_b: piece[0].id }, "same", "none");
    return [
      make("h2", {}, "Take out ", make("bdi", {}, id), "?"),
      pieces.length > 1
        ? box(
            "failure",
            `The rest would not stay together without it, but fall into ${pieces.length} clusters.`,
            !ties.length &&
              button("Keep the rest together", () => takeOut(desk, cluster, record, pieces.slice(1).map(tie))),
          )
        : note(rest.size > 1 ? `The other ${grouped(cluster.size - 1)} records stay together.` : "Each will be alone."),
      (pieces.length > 1 || outcome.merged > 0) && drawGroups(desk.columns, outcome),
    ];
  }

  propose(desk, {
    sides: [[id], others],
    fresh: [...others.map((other) => wanted({ id_a: id, id_b: other }, "different", "none")), ...ties],
    shown: { records: [record], clusters: [asShown(cluster)] },
    describe,
    label: "Take it out",
    message: [link(addressOf("cluster", { id }), id), " is out of this cluster."],
    staying: others[0],
  });
}

/**
 * Decides that the cluster's oldest record is the same as one of another cluster.
 * @param {Desk} desk
 * @param {Cluster} cluster
 * @param {Cluster} other
 * @param {Row} found
 */
export function merge(desk, cluster, other, found) {
  const [own, theirs] = [cluster.records[0], other.records.find(({ id }) => id === found.id) || other.records[0]];
  propose(desk, {
    sides: [idsOf(cluster), idsOf(other)],
    fresh: [wanted({ id_a: own.id, id_b: theirs.id }, "same", "none")],
    shown: { records: [own, theirs], clusters: [asShown(cluster), asShown(other)] },
    describe: async (outcome) => [
      make("h2", {}, "Merge the two clusters?"),
      await sideBySide(desk.columns, own, theirs),
      outcome.split
        ? box("warning", "A rule or a decision keeps some of their records apart, so not all would stay together.")
        : note(`This joins this cluster's ${counted(cluster.size, "record")} and the other's ${grouped(other.size)}.`),
      cluster.size + other.size > 2 && drawGroups(desk.columns, outcome),
    ],
    label: "Merge the two clusters",
    message: ["Merged with the cluster of ", make("bdi", {}, theirs.id), "."],
    staying: own.id,
  });
}

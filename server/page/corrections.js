/* Taking a record out and merging clusters, as decisions about pairs. Each returns the function that undoes it. */
import { decide, get } from "./api.js";

/** @typedef {import("./types").Cluster} Cluster */
/** @typedef {import("./types").Decision} Decision */

/** @param {import("./types").Pair} pair @param {Decision["decision"]} decision @returns {Decision} */
export const decisionOf = ({ id_a, id_b }, decision) => ({ id_a, id_b, decision });

const withdrawn = (/** @type {Decision[]} */ decisions) => decisions.map((pair) => decisionOf(pair, "none"));
const idsOf = (/** @type {Cluster} */ cluster) => cluster.records.map(({ id }) => id);

/**
 * Puts `fresh` in the place of all earlier decisions between two groups of records, which could contradict them.
 * @param {string[]} left
 * @param {string[]} right
 * @param {Decision[]} fresh
 */
async function replaceBetween(left, right, fresh) {
  const [ours, theirs] = [new Set(left), new Set(right)];
  const earlier = (await get("decisions")).decisions
    .filter(({ id_a, id_b }) => (ours.has(id_a) && theirs.has(id_b)) || (ours.has(id_b) && theirs.has(id_a)))
    .map((pair) => ({ ...decisionOf(pair, pair.decision), purpose: pair.purpose }));
  await decide([...withdrawn(earlier), ...fresh]);
  return () => decide([...withdrawn(fresh), ...earlier]);
}

/**
 * Decides that a record differs from every other record of its cluster.
 * @param {Cluster} cluster
 * @param {string} id
 */
export function takeOut(cluster, id) {
  const others = idsOf(cluster).filter((other) => other !== id);
  return replaceBetween(
    [id],
    others,
    others.map((other) => ({
      ...decisionOf({ id_a: id, id_b: other }, "different"),
      purpose: "correction",
    })),
  );
}

/**
 * @param {Cluster} cluster
 * @param {Cluster} other
 * @param {import("./types").Pair} pair A record of each.
 */
export function merge(cluster, other, pair) {
  return replaceBetween(idsOf(cluster), idsOf(other), [decisionOf(pair, "same")]);
}

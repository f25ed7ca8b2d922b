/* Every request to the server. */
import { presentToken } from "./access.js";

/** @typedef {import("./types").Change} Change */
/** @typedef {import("./types").Outcome} Outcome */
/** @typedef {import("./types").Replies} Replies */
/** @typedef {import("./types").Shown} Shown */
/** @typedef {import("./types").Values} Values */
/** @typedef {import("./types").Wanted} Wanted */

const TRIES = 3;
const PAUSE_MILLISECONDS = 300;

export class Refusal extends Error {
  /**
   * @param {{error: string, conflict?: string, decisions?: import("./types").Decision[]}} reply
   * @param {number} code The HTTP status, or 0 where there was no reply.
   */
  constructor({ error, conflict = "", decisions = [] }, code) {
    super(error);
    this.code = code;
    this.conflict = conflict;
    this.decisions = decisions;
    this.isFinal = code >= 400 && code < 500;
  }
}

/** @param {unknown} error @returns {error is Refusal} */
export const isConflict = (error) => error instanceof Refusal && !!error.conflict;

function refuseSilence() {
  throw new Refusal({ error: "The server does not answer. Check that doppel serve is still running." }, 0);
}

/**
 * @param {string} route
 * @param {Record<string, string>} query
 * @param {object} [body] Makes it a POST.
 */
async function request(route, query, body) {
  const headers = new Headers({ Authorization: `Bearer ${presentToken()}` });
  if (body) headers.set("Content-Type", "application/json");
  const response = /** @type {Response} */ (
    await fetch(`api/${route}?${new URLSearchParams(query)}`, {
      method: body ? "POST" : "GET",
      headers,
      body: JSON.stringify(body),
    }).catch(refuseSilence)
  );
  if (response.ok) return response;
  const reply = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  throw new Refusal({ ...reply, error: asSentence(reply.error) }, response.status);
}

const asSentence = (/** @type {string} */ text) =>
  text.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, ".");

/** @param {string} route @param {object} body */
const post = async (route, body) => (await request(route, {}, body)).json().catch(refuseSilence);

/**
 * @template {keyof Replies} Route
 * @param {Route} route
 * @param {Record<string, string>} [query]
 * @returns {Promise<Replies[Route]>}
 */
export async function get(route, query = {}) {
  return (await request(route, query)).json().catch(refuseSilence);
}

/**
 * A record as it is now, or null if it has been deleted.
 * @param {string} id
 */
export const findRecord = (id) =>
  get("records", { id }).catch((error) => {
    if (error.code === 404) return null;
    throw error;
  });

/**
 * Sends a change that has conditions, which the server makes only once however often it comes. So it is sent again
 * where the reply is lost.
 * @param {string} route
 * @param {object} body
 */
async function change(route, body) {
  for (let tries = 1; ; tries++)
    try {
      return { ...(await post(route, body)), tries };
    } catch (error) {
      if (!(error instanceof Refusal) || (error.code && error.code !== 503)) throw error;
      if (tries === TRIES)
        throw new Refusal(
          { error: `${error.message} The change may have been made or not. Trying again cannot make it twice.` },
          error.code,
        );
      await new Promise((resolve) => setTimeout(resolve, tries * PAUSE_MILLISECONDS));
    }
}

/** Who decides, as this browser remembers it. */
export const author = {
  get: () => localStorage.getItem("author") || "page",
  set: (/** @type {string} */ name) => localStorage.setItem("author", name),
};

/**
 * Stores all the decisions, or none. Returns false if they were there already, and so are someone else's.
 * @param {Wanted[]} decisions
 * @param {Shown} [shown]
 */
export async function decide(decisions, shown = {}) {
  const { repeated, tries } = await change("decisions", { by: author.get(), decisions, shown });
  return !repeated || tries > 1;
}

/** @param {Change | {decisions: Wanted[], shown: Shown}} body @returns {Promise<Outcome>} */
export const preview = (body) => post("preview", body);

/** @param {Change} body @param {string} version @returns {Promise<Outcome>} */
export const apply = (body, version) => change("apply", { ...body, version });

/** @param {number} count @returns {Promise<{questions: import("./types").Question[], sample: string}>} */
export const audit = (count) => post("audit", { count });

/**
 * Which differences the matcher does not see. Where the server cannot tell, as before the first model, there are
 * no marks, and all differences are shown.
 * @param {Values} base
 * @param {Values[]} rows
 * @returns {Promise<{base: import("./types").Marks, rows: import("./types").Marks[]}>}
 */
export const findMarks = (base, rows) =>
  post("marks", { base, rows }).catch(() => ({ base: {}, rows: rows.map(() => ({})) }));

/** @param {string} file */
export async function download(file) {
  return /** @type {Promise<Blob>} */ ((await request("download", { file })).blob().catch(refuseSilence));
}

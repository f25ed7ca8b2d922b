/* Every request to the server. The token lives in the tab's own storage, and so ends with the tab. */

/** @typedef {import("./types").Decision} Decision */
/** @typedef {import("./types").Replies} Replies */

export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} code The HTTP status, or 0 where there was no reply.
   */
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

/** @param {string} token */
export function keepToken(token) {
  sessionStorage.setItem("token", token);
}

/**
 * @param {string} route
 * @param {Record<string, string>} query
 * @param {object} [body] Makes it a POST.
 */
async function request(route, query, body) {
  const headers = new Headers({ Authorization: `Bearer ${sessionStorage.getItem("token") || ""}` });
  if (body) headers.set("Content-Type", "application/json");
  const address = `api/${route}?${new URLSearchParams(query)}`;
  const response = await fetch(address, {
    method: body ? "POST" : "GET",
    headers,
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Refusal("The server does not answer. Check that doppel serve is still running.", 0);
  });
  if (response.ok) return response;
  const reply = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  throw new Refusal(reply.error, response.status);
}

/**
 * @template {keyof Replies} Route
 * @param {Route} route
 * @param {Record<string, string>} [query]
 * @returns {Promise<Replies[Route]>}
 */
export async function get(route, query = {}) {
  return (await request(route, query)).json();
}

/** @param {Decision[]} decisions All are applied, or none. */
export async function decide(decisions) {
  await request("decisions", {}, { by: "page", decisions });
}

export async function learn() {
  await request("learn", {}, {});
}

/**
 * @param {number} count
 * @returns {Promise<{questions: import("./types").Question[], estimate: import("./types").Estimate | null}>}
 */
export async function audit(count) {
  return (await request("audit", {}, { count })).json();
}

/** @param {string} file */
export async function download(file) {
  return (await request("download", { file })).blob();
}

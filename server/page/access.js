/* The token. It lives in the tab's own storage, and so ends with the last tab. A tab that lacks a valid one asks
 * the page's other tabs, which is how a link that is opened in a new tab gets in. */
import { box, empty, failure, make } from "./elements.js";

const tabs = new BroadcastChannel("token");
/** @type {Set<string>} Another tab may still hold one of an earlier start. */
const refused = new Set();
let isAccepted = false;

export const presentToken = () => sessionStorage.getItem("token") || "";

/** @param {string} token Anything that no token has is replaced, since a header could not carry it. */
export function keepToken(token) {
  isAccepted = false;
  sessionStorage.setItem("token", token.trim().replace(/[^!-~]/g, "?"));
}

/**
 * @param {string} token
 * @param {boolean} accepted What the server has just made of it.
 */
export function noteAccess(token, accepted) {
  if (token !== presentToken()) return;
  if (accepted && !isAccepted) tabs.postMessage({ token });
  if (!accepted) {
    refused.add(token);
    tabs.postMessage({});
  }
  isAccepted = accepted;
}

/** @param {() => void} unlocked Called when another tab has given this one a token to try. */
export function shareToken(unlocked) {
  tabs.onmessage = (/** @type {MessageEvent<{token?: string}>} */ { data: { token } }) => {
    if (!token && isAccepted) tabs.postMessage({ token: presentToken() });
    if (!token || isAccepted || token === presentToken() || refused.has(token)) return;
    keepToken(token);
    unlocked();
  };
}

/** @param {() => void} entered */
export function askForToken(entered) {
  const input = make("input", {
    type: "password",
    autocomplete: "off",
    ariaLabel: "Token",
    placeholder: "Token",
    required: true,
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    keepToken(input.value.replace(/.*#token=/, ""));
    entered();
  };
  return box(
    "locked",
    empty(
      "This page needs a valid token",
      "Open the link that doppel serve printed when it started, or enter the token here.",
    ),
    make("form", { onsubmit }, input, make("button", { className: "primary" }, "Open")),
    !!presentToken() &&
      failure("That token is wrong. It may be cut off, or the server may have started again with a new one."),
  );
}

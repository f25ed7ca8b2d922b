/* The pieces that every screen is made of. Strings enter the page here alone, and only as text. */

/** @typedef {import("./types").Content} Content */

/** @param {Content} content @returns {(Node | string)[]} */
function flatten(content) {
  return Array.isArray(content) ? content.flatMap(flatten) : content === false ? [] : [content];
}

/** @param {Element} element @param {Content[]} content */
export function fill(element, ...content) {
  element.replaceChildren(...flatten(content));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Content[]} content
 */
export function make(tag, properties, ...content) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, content);
  return element;
}

/** @param {string} className @param {Content[]} content */
export const box = (className, ...content) => make("div", { className }, content);
/** @param {Content[]} content */
export const note = (...content) => make("p", { className: "note" }, content);
/** @param {string} title @param {Content[]} content */
export const section = (title, ...content) => make("section", {}, make("h2", {}, title), content);
/** @param {string} title @param {Content[]} advice */
export const empty = (title, ...advice) => box("empty", make("h2", {}, title), make("p", {}, advice));
/** @param {Content} content @param {string} [className] */
export const cell = (content, className = "") => make("td", { className }, content);
/** @param {Content[]} cells */
export const row = (...cells) => make("tr", {}, cells);
/** @param {string} label @param {string} figure @param {string} [remark] */
export const tile = (label, figure, remark) =>
  box("tile", make("span", {}, label), make("b", {}, figure), !!remark && make("small", {}, remark));

/**
 * @param {string[]} headings
 * @param {HTMLTableRowElement[]} rows A heading is aligned as the first row's cell is.
 */
export function table(headings, rows) {
  const isNumber = (/** @type {number} */ place) =>
    rows.length > 0 && rows[0].cells[place].matches(".number");
  const head = row(
    headings.map((text, place) =>
      make("th", { scope: "col", className: isNumber(place) ? "number" : "" }, text),
    ),
  );
  return box("table", make("table", {}, make("thead", {}, head), make("tbody", {}, rows)));
}

/** @param {string} screen @param {Record<string, string>} [parameters] */
export const addressOf = (screen, parameters) =>
  `#/${screen}${parameters ? `?${new URLSearchParams(parameters)}` : ""}`;
/** @param {string} href @param {Content} label @param {string} [className] */
export const link = (href, label, className = "") => make("a", { href, className }, label);
/**
 * The second click of a double click does nothing, since by then another button may have come under the pointer.
 * @param {Content} label
 * @param {() => unknown} press
 * @param {string} [className]
 */
export const button = (label, press, className = "") =>
  make("button", { type: "button", className, onclick: (event) => void (event.detail > 1 || press()) }, label);

/** @param {number} count */
export const grouped = (count) => count.toLocaleString("en");
/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Only a share of exactly 1 is 100%, and only one of 0 is 0%.
 * @param {number | null} share
 */
export function percent(share) {
  if (share === null) return "n/a";
  return Number.isInteger(share)
    ? `${100 * share}%`
    : `${Math.min(Math.max(100 * share, 0.1), 99.9).toFixed(1)}%`;
}

/** @param {unknown} error @param {() => unknown} [retry] */
export function failure(error, retry) {
  const element = box(
    "failure",
    make("span", {}, error instanceof Error ? error.message : String(error)),
    !!retry && button("Try again", retry),
  );
  element.setAttribute("role", "alert");
  return element;
}

/** @param {string} text */
export function waiting(text) {
  const element = box("waiting", text);
  element.setAttribute("role", "status");
  return element;
}

/**
 * An element that says `text` until `load` gives its content, or else shows the error and offers another try.
 * @param {string} text
 * @param {() => Content | Promise<Content>} load
 */
export function loaded(text, load) {
  const element = box("loaded");
  const attempt = async () => {
    fill(element, waiting(text));
    try {
      fill(element, await load());
    } catch (error) {
      fill(element, failure(error, attempt));
    }
  };
  attempt();
  return element;
}

/**
 * Does `work` while `outlet` says `text`, and leaves there what it returns, or its error. An outlet takes one piece
 * of work at a time, so a second click or key does nothing. The work must be safe to repeat.
 * @param {Element} outlet
 * @param {string} text
 * @param {() => Promise<Content | void>} work
 */
export async function perform(outlet, text, work) {
  if (outlet.querySelector(":scope > .waiting")) return;
  fill(outlet, waiting(text));
  outlet.scrollIntoView({ block: "nearest" });
  try {
    fill(outlet, (await work()) || []);
  } catch (error) {
    const isFinal = /** @type {{isFinal?: boolean}} */ (error).isFinal;
    fill(outlet, failure(error, isFinal ? undefined : () => perform(outlet, text, work)));
  }
  outlet.scrollIntoView({ block: "nearest" });
}

/**
 * Shows a list a few items at a time, with a button for more.
 * @template Item
 * @param {Item[]} items
 * @param {number} step
 * @param {Element} parent Gets each item's element.
 * @param {(item: Item) => Element} draw
 */
export function showGradually(items, step, parent, draw) {
  let shown = 0;
  const more = button("", showMore, "more");
  function showMore() {
    parent.append(...items.slice(shown, (shown += step)).map(draw));
    more.hidden = shown >= items.length;
    fill(more, `Show more (${grouped(items.length - shown)} left)`);
  }
  showMore();
  return more;
}

/** @param {string} label @param {string} value @param {(words: string) => unknown} search */
export function searchForm(label, value, search) {
  const input = make("input", { type: "search", placeholder: label, ariaLabel: label, value });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    search(input.value.trim());
  };
  return make("form", { onsubmit }, input, make("button", {}, "Search"));
}

/**
 * The page that an address names, from 1.
 * @param {URLSearchParams} parameters
 */
export const pageOf = (parameters) => Math.max(1, Math.floor(Number(parameters.get("page"))) || 1);

/** @param {string} screen @param {Record<string, string>} parameters @param {number} page @param {number} last */
export function drawPager(screen, parameters, page, last) {
  const step = (/** @type {string} */ label, /** @type {number} */ to) =>
    to >= 1 && to <= last && to !== page
      ? link(addressOf(screen, { ...parameters, page: String(to) }), label, "button")
      : make("button", { disabled: true }, label);
  return (
    Math.max(page, last) > 1 &&
    box(
      "actions pager",
      step("First", 1),
      step("Previous", page - 1),
      `Page ${grouped(page)} of ${grouped(last)}`,
      step("Next", page + 1),
      step("Last", last),
    )
  );
}

// Finding, adding and filling the page's elements.

/** The places in a long list of numbers at which a line may end. */
const IN_LONG_LIST = /(?<=(?:\d+,){4})/;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {HTMLElement} parent
 * @param {Tag} tag
 * @returns {HTMLElementTagNameMap[Tag]} A new last child, with this text.
 */
export function append(parent, tag, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
}

/**
 * Replaces an element's text. A position that is longer than a line breaks between its numbers.
 * @param {string} id
 * @param {string} text
 */
export function say(id, text) {
  const pieces = text.split(IN_LONG_LIST).flatMap((piece) => [document.createElement("wbr"), piece]);
  element(id, HTMLElement).replaceChildren(...pieces.slice(1));
}

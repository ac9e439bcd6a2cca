// Elements are built from text nodes only, so nothing from a call can become markup.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} id @param {(Node | string)[]} children */
export function fill(id, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) fragment.append(child);
  byId(id).replaceChildren(fragment);
}

/** @param {number} score */
export function signed(score) {
  const size = Math.abs(score).toFixed(2);
  return size === "0.00" ? size : `${score < 0 ? "−" : "+"}${size}`;
}

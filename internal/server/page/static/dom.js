/**
 * Makes an element. A string child is always text, never markup.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function el(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.map((child) => (typeof child === "string" ? visible(child) : child)));
  return node;
}

/**
 * Replaces the characters that reorder text, so that it reads as it runs.
 * @param {string} text
 */
export function visible(text) {
  return text.replace(/[\u202a-\u202e\u2066-\u2069]/g, "\ufffd");
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function field(id) {
  return /** @type {HTMLInputElement | HTMLTextAreaElement} */ (byId(id));
}

/** @param {unknown} error */
export function describe(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Wraps a handler so that its failure shows at the top of the page.
 * @param {() => unknown} action
 */
export function reporting(action) {
  return async (/** @type {Event | undefined} */ event = undefined) => {
    event?.preventDefault();
    byId("problem").textContent = "";
    try {
      await action();
    } catch (error) {
      byId("problem").textContent = describe(error);
    }
  };
}

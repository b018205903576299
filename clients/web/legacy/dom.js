// Helpers that build and update elements. They take only nodes and text, so nothing that a player
// types can become markup.

/**
 * @template {Element} E
 * @param {E} element
 * @param {string | Record<string, unknown>} props a class, or attributes and `on…` listeners
 * @param {Child[]} children
 */
function build(element, props, children) {
  for (const [name, value] of Object.entries(
    typeof props === "string" ? { class: props || null } : props,
  )) {
    if (typeof value === "function") {
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    } else if ((value ?? false) !== false)
      element.setAttribute(name, value === true ? "" : `${value}`);
  }
  return fill(element, ...children);
}

/** @type {<E extends Element>(element: E, ...children: Child[]) => E} */
export function fill(element, ...children) {
  const shown = children.filter((child) => child || child === 0);
  element.replaceChildren(...shown.map((child) => (child instanceof Node ? child : `${child}`)));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {string | Record<string, unknown>} props
 * @param {Child[]} children
 */
export const h = (tag, props = "", ...children) =>
  build(document.createElement(tag), props, children);

/** @type {(tag: string, props: Record<string, unknown>, ...children: Child[]) => SVGElement} */
export const svg = (tag, props, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);

/** @type {(element: Element, text: string | number) => void} */
export function setText(element, text) {
  if (element.textContent !== `${text}`) element.textContent = `${text}`;
}

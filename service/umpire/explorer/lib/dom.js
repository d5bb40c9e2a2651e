// Building the page. Strings only ever become text nodes, so nobody's text can become markup.

let ids = 0;

export const newId = () => `id-${++ids}`;

/**
 * An element, as in `h("a.button", { href }, "Open")`. The attributes can be left out.
 * @template {string} Selector
 * @param {Selector} selector
 * @param {JsonObject | Child} [first]
 * @param {Child[]} children
 * @returns {ElementOf<Selector>}
 */
export function h(selector, first, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (first?.constructor === Object) {
    for (const [name, value] of Object.entries(first)) {
      if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
      else if (name.startsWith("--")) element.style.setProperty(name, value);
      else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
    }
  } else children.unshift(/** @type {Child} */ (first));
  if (classes.length) element.classList.add(...classes);
  element.append(...nodes(children));
  return /** @type {ElementOf<Selector>} */ (element);
}

/** @type {(child: Child) => (Node | string)[]} */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child === false || child == null) return [];
  return [child instanceof Node ? child : String(child)];
}

/**
 * Replace what an element holds, and keep the keyboard's place near it.
 * @param {HTMLElement} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement);
  element.replaceChildren(...nodes(children));
  if (focused && !element.contains(document.activeElement)) {
    element.tabIndex = -1;
    element.focus({ preventScroll: true });
  }
}

/**
 * An element that the page always has.
 * @template {string} Selector
 * @param {Selector} selector
 */
export const one = (selector) =>
  /** @type {ElementOf<Selector>} */ (/** @type {unknown} */ (document.querySelector(selector)));

/** @type {(label: Child, onclick: () => unknown, attributes?: JsonObject) => HTMLButtonElement} */
export const button = (label, onclick, attributes = {}) =>
  h("button.button", { type: "button", onclick: () => onclick(), ...attributes }, label);

/** @type {(label: Child, ...content: Child[]) => HTMLDetailsElement} */
export const folded = (label, ...content) => h("details.fold", h("summary", label), content);

/** @type {(title: Child, ...content: Child[]) => HTMLElement} */
export const panel = (title, ...content) => h("section.panel", h("h2", title), content);

/** A fold that is drawn when it is first opened. @type {(label: Child, content: () => Child) => HTMLDetailsElement} */
export function lazilyFolded(label, content) {
  const fold = folded(label);
  fold.addEventListener("toggle", () => fold.append(...nodes(content())), { once: true });
  return fold;
}

/** Each row's first cell is its heading. @type {(label: string, heads: Child[], rows: Child[][]) => HTMLElement} */
export function table(label, heads, rows) {
  const body = rows.map((cells) => tableRow(cells));
  return scrolling(label, h("table", tableHead(heads), h("tbody", body)));
}

/**
 * The same, with a line of words across the foot of each row.
 * @type {(label: string, heads: Child[], rows: { cells: Child[], note: Child }[]) => HTMLElement}
 */
export function notedTable(label, heads, rows) {
  const bodies = rows.map(({ cells, note }) =>
    h("tbody", tableRow(cells), note && h("tr.note", h("td", { colspan: heads.length }, note))),
  );
  return scrolling(label, h("table.noted", tableHead(heads), bodies));
}

/** @param {Child[]} heads */
function tableHead(heads) {
  const cells = heads.map((head) => h("th", { scope: "col" }, head));
  return h("thead", h("tr", cells));
}

/** @param {Child[]} cells */
function tableRow([head, ...rest]) {
  const cells = rest.map((cell) => h("td", cell));
  return h("tr", h("th", { scope: "row" }, head), cells);
}

/**
 * What may be wider than a phone, and so has to scroll by keyboard too.
 * @type {(label: string, content: Child) => HTMLElement}
 */
const scrolling = (label, content) => h("div.scrolling", { role: "group", "aria-label": label, tabindex: 0 }, content);

/** @param {Element} element */
export const reveal = (element) => element.scrollIntoView({ block: "nearest" });

/** @type {(items: Child[], separator?: string) => Child[]} */
export const joined = (items, separator = ", ") => items.map((item, index) => [index > 0 && separator, item]);

/** Run `work` once the calls stop for a moment. @param {() => unknown} work */
export function debounced(work) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, 250);
  };
}

/**
 * Wrap `work` so that a second tap does nothing while the first is under way.
 * @template {unknown[]} Arguments
 * @param {(...given: Arguments) => unknown} work
 */
export function singly(work) {
  let busy = false;
  return async (/** @type {Arguments} */ ...given) => {
    if (busy) return;
    busy = true;
    try {
      await work(...given);
    } finally {
      busy = false;
    }
  };
}

/**
 * A switch between a few options, of which one is pressed.
 * @type {(label: string, options: string[], chosen: number, choose: (index: number) => unknown) => HTMLElement}
 */
export function segmented(label, options, chosen, choose) {
  const keys = options.map((option, index) => {
    const press = () => {
      for (const key of keys) key.setAttribute("aria-pressed", String(key === keys[index]));
      choose(index);
    };
    return button(option, press, { "aria-pressed": String(index === chosen), class: "repeats" });
  });
  return h("div.segmented", { role: "group", "aria-label": label }, keys);
}

/**
 * A place that is drawn anew only when its `key` changes, so that news from elsewhere leaves a form alone.
 * @param {HTMLElement} node
 */
export function keyed(node) {
  let shown = "";
  /** @type {(key: Json, draw: () => Child) => void} */
  const show = (key, draw) => {
    if (shown === JSON.stringify(key)) return;
    shown = JSON.stringify(key);
    fill(node, draw());
  };
  return { node, show };
}

// A decision that follows a die.

import { button, h } from "../lib/dom.js";
import { spoken } from "../lib/words.js";

/** @type {(title: string, pending: Api["Pending"], choose: (option: Json) => unknown) => HTMLElement} */
export function choice(title, { purpose, options }, choose) {
  const buttons = options?.map((option) => button(spoken(option), () => choose(option), { class: "primary" }));
  return h(
    "div.tray.prompt",
    { role: "group", "aria-label": "A choice", tabindex: -1 },
    h("p", h("strong", title)),
    h("p", purpose),
    h("div.cluster", buttons),
  );
}

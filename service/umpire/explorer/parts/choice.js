// A decision that follows a die.

import { button, fill, h, singly } from "../lib/dom.js";
import { spoken } from "../lib/words.js";
import { trouble } from "./notices.js";

/**
 * @type {(title: string, pending: Api["Pending"], choose: (option: Json) => Promise<unknown>, back?: () => unknown) =>
 *   HTMLElement}
 */
export function choice(title, { purpose, options }, choose, back) {
  const notice = h("div");
  const send = singly((/** @type {Json} */ option) => choose(option).catch((error) => fill(notice, trouble(error))));
  const buttons = options?.map((option) => button(spoken(option), () => send(option), { class: "primary" }));
  return h(
    "div.tray.prompt",
    { role: "group", "aria-label": "A choice", tabindex: -1 },
    h("p", h("strong", title)),
    h("p", purpose),
    notice,
    h("div.cluster", buttons, back && button("Back a throw", back)),
  );
}

// Getting text out of the page.

import { button, h, one } from "./dom.js";

let timer = 0;

/** @param {string} message */
export function toast(message) {
  const element = one("p.toast");
  element.textContent = message;
  clearTimeout(timer);
  timer = setTimeout(() => element.replaceChildren(), 4000);
}

/** A club's server is often plain HTTP, where a browser has no clipboard API. @param {string} text */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const [focused, holder] = [document.activeElement, h("textarea.unseen", { readonly: true }, text)];
    (focused?.closest("dialog") ?? document.body).append(holder);
    holder.select();
    const copied = document.execCommand("copy");
    holder.remove();
    if (focused instanceof HTMLElement) focused.focus();
    return copied;
  }
}

/** @type {(label: string, text: () => string) => HTMLElement} */
export const copyButton = (label, text) =>
  button(label, async () => toast((await copy(text())) ? "Copied." : "This browser does not allow copying."));

/** @type {(name: string, content: Blob) => void} */
export function download(name, content) {
  const address = URL.createObjectURL(content);
  h("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

// A place to choose or drop a file.

import { h } from "../lib/dom.js";

/** @type {(label: string, hint: string, take: (file: File) => unknown) => HTMLElement} */
export function dropZone(label, hint, take) {
  // There is no `accept`: a phone greys out the extensions that it does not know, .rosz among them.
  const input = h("input.unseen", { type: "file" });
  const zone = h("label.drop", input, h("strong", label), h("span.hint", hint));
  input.addEventListener("change", () => {
    if (input.files?.length) take(input.files[0]);
    input.value = "";
  });
  zone.addEventListener("dragover", () => zone.classList.add("over"));
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", ({ dataTransfer }) => {
    zone.classList.remove("over");
    if (dataTransfer?.files.length) take(dataTransfer.files[0]);
  });
  return zone;
}

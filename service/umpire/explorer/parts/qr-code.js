// A link as a QR code, which the server works out.

import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";

/** It stays hidden if the server cannot be reached, since the link is beside it. @type {(label: string, url: string) => HTMLElement} */
export function qrCode(label, url) {
  const canvas = h("canvas.qr-code", { role: "img", "aria-label": label, hidden: true });
  /** @param {{ rows: string[] }} code */
  function paint({ rows }) {
    canvas.width = canvas.height = rows.length;
    const pen = canvas.getContext("2d");
    for (const [y, row] of rows.entries()) {
      for (const [x, square] of [...row].entries()) if (square === "1") pen?.fillRect(x, y, 1, 1);
    }
    canvas.hidden = false;
  }
  post("explorer/qr-code", { url }).then(paint, () => null);
  return canvas;
}

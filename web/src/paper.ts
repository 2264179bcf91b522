// What the browser prints in place of the page.

import { type Child, element } from "./dom.js";

/** From now on, printing gives these. With none, it gives the page as it is. */
export function putOnPaper(...children: Child[]): void {
  document.querySelector("body > .paper")?.remove();
  if (children.length > 0) document.body.append(element("div", { class: "paper" }, ...children));
}

/** Longer lines would be too small to read on an upright page. */
const MOST_UPRIGHT_COLUMNS = 110;

/** A text in columns. Its type is made so small that its longest line fits the paper. */
export function unwrapped(text: string): HTMLElement {
  const columns = text.split("\n").reduce((most, { length }) => Math.max(most, length), 1);
  const attributes = {
    class: columns > MOST_UPRIGHT_COLUMNS ? "unwrapped wide" : "unwrapped",
    style: `--columns: ${columns}`,
  };
  return element("div", attributes, element("pre", {}, text));
}

// The panels of an animated trace, and their places on the page.

import { type Child, element } from "../dom.js";
import { Splitter } from "../splitter.js";

/** One or two panels. One that this trace does not need is `false`. */
export type Column = (HTMLElement | false)[];

export function panel(
  name: string,
  title: string,
  caption: Child,
  ...content: Child[]
): HTMLElement {
  const heading = element("h2", {}, title, " ", caption && element("small", {}, caption));
  return element("section", { class: name }, heading, ...content);
}

/** A part of a panel that the keyboard can scroll. */
export function scrollingPart(className: string, label: string, ...content: Child[]): HTMLElement {
  const attributes = { class: className, tabindex: 0, role: "group", "aria-label": label };
  return element("div", attributes, ...content);
}

/** Two panes with a bar between them. `name` is that of the first. */
function split(size: "width" | "height", name: string, first: HTMLElement, second: HTMLElement) {
  return [first, new Splitter(first, size, name).element, second];
}

/** One panel, or one above another. */
function column(sections: Column): HTMLElement {
  const [first, second] = sections.filter((section) => section !== false);
  const parts = second ? split("height", `${first!.className} panel`, first!, second) : [first];
  return element("div", { class: "pile" }, ...parts);
}

export function twoColumns(left: Column, right: Column): HTMLElement {
  const columns = split("width", "left panels", column(left), column(right));
  return element("div", { class: "panels" }, ...columns);
}

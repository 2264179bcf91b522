// How the library's errors, warnings and refusals are shown.

import { button, element } from "./dom.js";
import { Refusal } from "./library/library.js";
import type { Notice, TextRange } from "./library/types.js";
import { sentence } from "./parts.js";

export type GoTo = (range: TextRange) => void;

export function placeLink(range: TextRange, goTo: GoTo): HTMLElement {
  return button(`${range.file}:${range.line + 1}`, () => goTo(range), { class: "link" });
}

export function noticeItem(notice: Notice, goTo: GoTo): HTMLElement {
  const { range, severity, message, hint, related } = notice;
  return element(
    "li",
    { class: severity },
    element(
      "div",
      {},
      element("b", {}, severity),
      " ",
      range && placeLink(range, goTo),
      " ",
      ...sentence(message),
    ),
    ...related.map(([place, text]) =>
      element("div", {}, placeLink(place, goTo), " ", ...sentence(text)),
    ),
    hint && element("div", { class: "faint" }, ...sentence(hint)),
  );
}

export function adviceItem(advice: string): HTMLElement {
  return element("li", { class: "info" }, ...sentence(advice));
}

/** Says why the library has no answer. */
export function refusalList(error: unknown, goTo: GoTo = () => {}): HTMLElement {
  if (!(error instanceof Refusal)) throw error;
  return element(
    "ul",
    { class: "notices" },
    error.advice && adviceItem(error.advice),
    ...error.notices.map((notice) => noticeItem(notice, goTo)),
  );
}

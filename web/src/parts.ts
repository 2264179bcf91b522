// The small parts that several views are built from.

import { type Child, element, fill, span } from "./dom.js";
import { Rows } from "./rows.js";

/** The library writes code between backquotes. */
export function prose(text: string): Child[] {
  return text
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

export function sentence(text: string): Child[] {
  // Only a plain word gets a capital letter. A name such as `copy.asm` must stay as it is.
  const capitalised = text.replace(/^[a-z](?=[a-z'-]*[,:]?( |$))/, (first) => first.toUpperCase());
  return prose(capitalised + (/[.?!]$/.test(text) ? "" : "."));
}

export function note(...children: Child[]): HTMLElement {
  return element("p", { class: "note" }, ...children);
}

export function line(...children: Child[]): HTMLElement {
  return element("div", { class: "line" }, ...children);
}

export function heading(title: string, ...extras: Child[]): HTMLElement {
  return element("div", { class: "title" }, element("h2", {}, title), ...extras);
}

export function labelled(label: string, control: HTMLElement): HTMLElement {
  const isCheckbox = control instanceof HTMLInputElement && control.type === "checkbox";
  return isCheckbox
    ? element("label", {}, control, span("", label))
    : element("label", {}, span("", label), control);
}

/** Each option is a value and its label. */
export function setOptions(select: HTMLSelectElement, options: string[][]): HTMLSelectElement {
  fill(select, ...options.map(([value, label]) => element("option", { value }, label)));
  return select;
}

/** `options` has the label of each value. */
export function menu(
  options: Record<string, string>,
  onChange: (value: string) => void,
): HTMLSelectElement {
  const select = setOptions(element("select"), Object.entries(options));
  select.addEventListener("change", () => onChange(select.value));
  return select;
}

/** A field for code or a name, in which a phone must not correct the spelling. */
export function codeField(label: string, placeholder = ""): HTMLInputElement {
  return element("input", {
    type: "text",
    "aria-label": label,
    placeholder,
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
  });
}

/** Content that may be wider than its place. The keyboard can scroll it too. */
export function scrolling(label: string, ...children: Child[]): HTMLElement {
  return element(
    "div",
    { class: "scrolling", tabindex: 0, role: "group", "aria-label": label },
    ...children,
  );
}

export function table(label: string, headings: string[], rows: Child[][]): HTMLElement {
  const head = element("tr", {}, ...headings.map((text) => element("th", { scope: "col" }, text)));
  const body = element("tbody");
  for (const row of rows)
    body.append(element("tr", {}, ...headings.map((_, column) => element("td", {}, row[column]))));
  return scrolling(label, element("table", { class: "grid" }, element("thead", {}, head), body));
}

/** A text of any length. It is as high as its lines, unless its place is lower. */
export function textRows(
  label: string,
  text: string,
  classOf: (line: string, index: number) => string = () => "",
): HTMLElement {
  const [rows, lines] = [new Rows(label), text.trimEnd().split("\n")];
  rows.show(lines.length, (index) =>
    element("div", { class: classOf(lines[index]!, index) }, lines[index]),
  );
  return rows.element;
}

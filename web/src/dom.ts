// Builds elements. Text reaches the document only as text nodes, so it can never become markup.

export type Child = Node | string | false | null | undefined;
export type Attributes = Record<string, string | number | boolean | undefined>;

/** For example, `element("p", { class: "note" }, "Hello")`. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false)
      made.setAttribute(name, value === true ? "" : `${value}`);
  }
  fill(made, ...children);
  return made;
}

/** Replaces the children of an element. */
export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child): child is Node | string => !!child));
}

export function span(className: string, ...children: Child[]): HTMLSpanElement {
  return element("span", { class: className }, ...children);
}

export function button(
  label: Child,
  action: () => unknown,
  attributes: Attributes = {},
): HTMLButtonElement {
  const made = element("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", () => action());
  return made;
}

/** For example, "1 field" or "2 fields". */
export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function hex(number: number, digits: number): string {
  return number.toString(16).toUpperCase().padStart(digits, "0");
}

/** The address of this page, without any `#` and what follows it. */
export function pageAddress(): string {
  return location.href.replace(/#.*/, "");
}

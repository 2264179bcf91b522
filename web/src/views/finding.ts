import { type Child, count, element } from "../dom.js";
import type { ShownField, ShownFinding, ShownOccurrence } from "../library/types.js";
import { prose } from "../parts.js";

/** One line, such as `2045: RD INPUT: D9205D, not D8205D`. */
function summary(other: ShownOccurrence): string {
  let place = [other.address, other.section].filter(Boolean).join(" in ");
  if (!place && other.actual_line) place = `line ${other.actual_line}`;
  // An instruction's digits come before its meaning.
  const values = [other.actual, other.expected].map((text) => text?.split("  ")[0]);
  return [place, other.statement, values.filter(Boolean).join(", not ")].filter(Boolean).join(": ");
}

/** A finding's evidence, with the same words as `loadgo diff`. */
export function findingDetails(finding: ShownFinding): HTMLElement {
  const { cause, address, section, fields, others } = finding;
  const list = element("dl", { class: "evidence" });
  const add = (label: string, ...value: Child[]) =>
    list.append(element("dt", {}, label), element("dd", {}, ...value));
  const places = others.map(summary);
  const more = finding.also_at.length - others.length;
  if (more > 0) places.push(`and at ${count(more, "more place")}`);
  const texts = {
    Why: finding.why,
    Source: finding.statement,
    Expected: finding.expected,
    Yours: finding.actual,
    Because: finding.explanation,
    "Also at": places.filter(Boolean).join("\n"),
  };
  for (const [label, text] of Object.entries(texts)) if (text) add(label, ...prose(text));
  if (fields.length > 0) add("Fields", fieldTable(fields));
  add("Cause", cause, address && ` at ${address}`, section && ` in ${section}`);
  return list;
}

/** The two instructions field by field, with the student's wrong fields marked. */
function fieldTable(fields: ShownField[]): HTMLElement {
  const row = (title: string, cell: (field: ShownField) => HTMLElement) =>
    element("tr", {}, element("th", { scope: "row" }, title), ...fields.map(cell));
  return element(
    "table",
    {},
    row("Field", ({ name }) => element("th", { scope: "col" }, name)),
    row("Should be", ({ expected }) => element("td", {}, expected)),
    row("Yours", ({ expected, actual }) =>
      element("td", {}, expected === actual ? actual : element("mark", {}, actual)),
    ),
  );
}

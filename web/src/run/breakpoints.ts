// The list of the project's breakpoints, in which each can get a condition.

import { button, element, fill, hex, span } from "../dom.js";
import type { Breakpoint } from "../library/types.js";
import { type GoTo, placeLink } from "../notices.js";
import { codeField, heading, line } from "../parts.js";
import type { Workspace } from "../workspace/workspace.js";

export function placeOf({ file, at }: Breakpoint): string {
  return "line" in at ? `${file}:${at.line + 1}` : `${hex(at.address, 4)} in ${file}`;
}

export function breakpointList(workspace: Workspace, goTo: GoTo): HTMLElement {
  const list = element("div", { class: "breakpoint-list" });
  const others = (index: number) => workspace.project.breakpoints.toSpliced(index, 1);
  const rowOf = (breakpoint: Breakpoint, index: number) => {
    const { file, at, condition } = breakpoint;
    const place = placeOf(breakpoint);
    const field = codeField(`The condition at ${place}`, "always, or a test such as X == 3");
    field.value = condition;
    field.addEventListener("change", () => {
      const changed = { ...breakpoint, condition: field.value.trim() };
      workspace.setBreakpoints(workspace.project.breakpoints.with(index, changed));
    });
    return line(
      "line" in at
        ? placeLink({ file, line: at.line, start: 0, end: 0 }, goTo)
        : element("code", {}, place),
      span("faint", "if"),
      field,
      button("×", () => workspace.setBreakpoints(others(index)), {
        "aria-label": `Remove the breakpoint at ${place}`,
      }),
    );
  };
  let shown = "";
  const follow = () => {
    const { id, breakpoints } = workspace.project;
    // The rows stay while only a condition changes, so that the click which ends an edit counts.
    const wanted = id + breakpoints.map(placeOf).join();
    list.hidden = breakpoints.length === 0;
    if (wanted !== shown) fill(list, heading("Breakpoints"), ...breakpoints.map(rowOf));
    shown = wanted;
  };
  workspace.onChange(follow);
  follow();
  return list;
}

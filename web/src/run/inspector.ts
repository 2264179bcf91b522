// The data of a program: its registers, and below them its variables, its memory or its stack.

import { type Child, button, element, fill, span } from "../dom.js";
import type { Given } from "../library/questions.js";
import type { CellFormat, DataRow, Inspection } from "../library/types.js";
import { type GoTo, placeLink } from "../notices.js";
import { codeField, heading, labelled, line, menu, note, scrolling, sentence } from "../parts.js";
import { type ChangeCell, Cells } from "./cells.js";
import type { Watches } from "./watches.js";

const FORMATS: Record<CellFormat | "", string> = {
  "": "Declared",
  hex: "Hex",
  decimal: "Decimal",
  text: "Text",
  float: "Float",
  double: "Double",
};

const PARTS = ["Variables", "Memory", "Stack"] as const;
type Part = (typeof PARTS)[number];

export class Inspector {
  readonly element: HTMLElement;
  readonly #cells: Cells;
  readonly #next = element("p", { class: "next" });
  readonly #format = menu(FORMATS, () => this.lookAgain());
  readonly #registers = element("dl", { class: "registers", "data-cells": true });
  readonly #variables = element("div", { class: "variables", "data-cells": true });
  readonly #stack = element("div", { class: "stack", "data-cells": true });
  readonly #memory = element("div", { class: "memory-rows", "data-cells": true });
  readonly #place = codeField("Show memory at", "a label, a register or an address");
  readonly #earlier = button("Earlier", () => this.#showMemoryAt(this.#earlier.value));
  readonly #later = button("Later", () => this.#showMemoryAt(this.#later.value));
  readonly #parts: Record<Part, HTMLElement>;
  readonly #buttons = PARTS.map((part) => button(part, () => this.#choose(part)));
  #shownStart?: number;

  constructor(
    private readonly goTo: GoTo,
    private readonly watches: Watches,
    private readonly lookAgain: () => void,
    change: ChangeCell,
    disassembly: HTMLElement,
  ) {
    this.#cells = new Cells(change);
    this.#place.addEventListener("input", lookAgain);
    this.#parts = {
      Variables: element("div", {}, this.#variables, watches.form),
      Memory: element("div", {}, line(this.#place, this.#earlier, this.#later), this.#memory),
      Stack: this.#stack,
    };
    this.element = element(
      "div",
      { class: "inspector", hidden: true },
      this.#next,
      disassembly,
      heading("Registers", labelled("Show as", this.#format)),
      this.#registers,
      element("div", { class: "tabs parts" }, ...this.#buttons),
      ...Object.values(this.#parts),
    );
    this.#choose("Variables");
  }

  get question(): Given<"inspect"> {
    return {
      memory: { place: this.#place.value, shown: this.#shownStart },
      watches: this.watches.texts,
      format: (this.#format.value as CellFormat | "") || null,
    };
  }

  clear(): void {
    this.element.hidden = true;
    this.#shownStart = undefined;
    this.#cells.forget();
  }

  show(inspection: Inspection): void {
    const { steps, next, registers } = inspection;
    this.#cells.moveTo(steps);
    this.element.hidden = false;
    fill(
      this.#next,
      element("b", {}, "Next "),
      element("code", {}, span("faint", next.address), "  ", next.instruction),
      " ",
      next.target && element("small", {}, next.target),
    );
    const registerOf = ({ name, cells }: DataRow) =>
      element(
        "div",
        {},
        element("dt", {}, name),
        element("dd", {}, ...this.#cells.build(name, cells)),
      );
    fill(this.#registers, ...registers.map(registerOf));
    this.#showVariables(inspection);
    this.#showMemory(inspection);
    this.#showStack(inspection);
  }

  #choose(chosen: Part): void {
    for (const [index, part] of PARTS.entries()) {
      this.#parts[part].hidden = part !== chosen;
      this.#buttons[index]!.ariaPressed = `${part === chosen}`;
    }
  }

  #showMemoryAt(place: string): void {
    this.#place.value = place;
    this.#choose("Memory");
    this.lookAgain();
  }

  #valuesOf({ name, cells, rest }: DataRow): Child[] {
    return [
      ...this.#cells.build(name, cells),
      rest && button("more", () => this.#showMemoryAt(rest), { class: "link" }),
    ];
  }

  #showVariables({ watches, variables, variableCount }: Inspection): void {
    const rowOf = (row: DataRow, controls?: HTMLElement) =>
      tableRow(
        element("b", {}, row.name),
        span("faint", row.address),
        row.cells.length > 0 && span("faint", row.about),
        span(
          "values",
          ...(row.address || row.cells.length > 0 ? this.#valuesOf(row) : sentence(row.about)),
          controls,
        ),
      );
    const hidden = variableCount - variables.length;
    fill(
      this.#variables,
      element(
        "table",
        { "aria-label": "Watches and variables" },
        ...watches.map((row) => rowOf(row, this.watches.controlsOf(row.name))),
        ...variables.map((row) => rowOf(row)),
      ),
      variableCount === 0 && note("No source declares data with a label. See Memory."),
      hidden > 0 && note(`There are ${hidden} more. To see one of them, watch it.`),
    );
  }

  #showMemory({ memory }: Inspection): void {
    const page = "error" in memory ? undefined : memory;
    for (const [control, place] of [
      [this.#earlier, page?.earlier],
      [this.#later, page?.later],
    ] as const)
      Object.assign(control, { value: place ?? "", disabled: !place });
    if ("error" in memory) return fill(this.#memory, note(...sentence(memory.error)));
    this.#shownStart = memory.start;
    const rows = memory.rows.flatMap(({ name, address, cells, about }) => [
      name &&
        element("tr", {}, element("td"), element("td", { class: "labels", colspan: 5 }, name)),
      tableRow(
        span("faint", address),
        ...this.#cells.build(`the row at ${address}`, cells),
        span("faint letters", about),
      ),
    ]);
    fill(this.#memory, scrolling("Memory", element("table", {}, ...rows)));
  }

  #showStack({ stack, calls, depth, lacksEarlyCalls }: Inspection): void {
    this.#buttons[PARTS.indexOf("Stack")]!.textContent = stack ? "Stack" : "Calls";
    const rows = stack?.map((row) =>
      tableRow(
        span("faint", row.address),
        row.name,
        span("values", ...this.#valuesOf(row)),
        element("b", {}, row.about),
      ),
    );
    const callOf = ({ name, site }: Inspection["calls"][number]) =>
      element(
        "div",
        {},
        element("code", {}, name),
        site && " was called from ",
        site && placeLink(site, this.goTo),
      );
    fill(
      this.#stack,
      rows && element("table", { "aria-label": "Stack" }, ...rows),
      element("div", { class: "calls" }, ...calls.map(callOf)),
      depth > calls.length && note(`There are ${depth - calls.length} more calls.`),
      lacksEarlyCalls && note("Calls from before a long run at full speed are not known."),
      !stack && depth === 0 && !lacksEarlyCalls && note("The open calls are listed here."),
    );
  }
}

function tableRow(...cells: Child[]): HTMLElement {
  return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
}

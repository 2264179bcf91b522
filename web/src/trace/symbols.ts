// The trace's symbol tables. The symbols that have a fix-up list stand above the others, in a part
// that does not scroll away.

import { count, element, fill, span } from "../dom.js";
import type { Fate } from "../library/types.js";
import { Rows } from "../rows.js";
import { scrollingPart } from "./panels.js";
import type { TraceState, TracedSymbol } from "./state.js";

const MOST_LISTS = 60;
const MOST_ENTRIES = 36;

const FATES: Record<Fate, string> = {
  patched: "patched",
  waits: "waits for another symbol",
  forLoader: "left for the loader",
  never: "never resolved",
};

/** A released list is shown for one more step. One that is never resolved stays. */
function hasList({ fixups, release }: TracedSymbol, state: TraceState): boolean {
  if (!release) return fixups.length > 0;
  return release.step === state.stepsTaken || release.fates.includes("never");
}

export class SymbolPanel {
  readonly lists = scrollingPart("lists", "Fix-up lists");
  readonly rows = new Rows("Other symbols");

  show(state: TraceState): void {
    const symbols = state.symbols();
    this.#showLists(
      symbols.filter((symbol) => hasList(symbol, state)),
      state,
    );
    this.#showTables(
      symbols.filter((symbol) => symbol.isListed && !hasList(symbol, state)),
      state,
    );
  }

  #showLists(symbols: TracedSymbol[], state: TraceState): void {
    const isChanged = (symbol: TracedSymbol) => symbol.changedAt === state.stepsTaken;
    const changedFirst = symbols.toSorted((a, b) => Number(isChanged(b)) - Number(isChanged(a)));
    const shown = new Set(changedFirst.slice(0, MOST_LISTS));
    const hidden = symbols.length - shown.size;
    fill(
      this.lists,
      ...symbols.filter((symbol) => shown.has(symbol)).map((symbol) => buildList(symbol, state)),
      hidden > 0 && element("div", { class: "faint" }, `and ${count(hidden, "more list")}`),
    );
    this.lists.hidden = symbols.length === 0;
    const changed = this.lists.querySelector<HTMLElement>(".now");
    if (changed)
      this.lists.scrollTop = changed.offsetTop + changed.offsetHeight - this.lists.clientHeight;
  }

  #showTables(symbols: TracedSymbol[], state: TraceState): void {
    const { sections } = state;
    const widest = (lengthOf: (symbol: TracedSymbol) => number, least: number) =>
      symbols.reduce((most, symbol) => Math.max(most, lengthOf(symbol)), least);
    const nameWidth = widest(({ name }) => name.length, 6);
    const width = nameWidth + widest(({ value }) => value.length, 4) + 4;
    const perRow = this.rows.itemsPerRow(width);
    // A string is the heading of a control section's table.
    const rows: (string | TracedSymbol[])[] = [];
    for (const [index, symbol] of symbols.entries()) {
      if (sections.length > 1 && symbol.section !== symbols[index - 1]?.section)
        rows.push(`Section ${sections[symbol.section] ?? ""}`);
      const row = rows.at(-1);
      if (Array.isArray(row) && row.length < perRow) row.push(symbol);
      else rows.push([symbol]);
    }
    const build = (index: number) => {
      const row = rows[index] ?? "";
      if (typeof row === "string") return element("div", { class: "heading" }, row);
      const entries = row.map((symbol) => buildSymbol(symbol, nameWidth, state));
      return element("div", { class: "entries", style: `--width: ${width}ch` }, ...entries);
    };
    const changed = rows.findLastIndex(
      (row) => Array.isArray(row) && row.some((symbol) => symbol.changedAt === state.stepsTaken),
    );
    this.rows.show(rows.length, build, changed);
  }
}

function buildSymbol(symbol: TracedSymbol, width: number, state: TraceState): HTMLElement {
  const isUnknown = /^[*&]/.test(symbol.value);
  return element(
    "div",
    {
      class: symbol.changedAt === state.stepsTaken ? "symbol now" : "symbol",
      "data-section": symbol.section,
    },
    span("entry", `${symbol.name.padEnd(width)} `, span(isUnknown ? "waits" : "", symbol.value)),
  );
}

function buildList(symbol: TracedSymbol, state: TraceState): HTMLElement {
  const list = buildSymbol(symbol, 6, state);
  const { fixups, release } = symbol;
  const first = Math.max(0, fixups.length - MOST_ENTRIES);
  if (first > 0) list.append(" ", span("faint", `→ ${first} earlier`));
  fixups.slice(first).forEach((entry, index) => {
    const fate = release?.fates[first + index];
    const box = element(
      "span",
      { class: `box ${fate ?? "waits"}`, title: fate && FATES[fate] },
      entry,
    );
    list.append(" ", span("entry", "→ ", box));
  });
  const notes = new Set(
    release?.fates.filter((fate) => fate !== "patched").map((fate) => FATES[fate]),
  );
  if (notes.size > 0) list.append(" ", element("small", {}, [...notes].join(", ")));
  return list;
}

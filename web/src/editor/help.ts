// The editor's help with the word at the cursor: its explanation, its completions, its definition.

import { type CompletionContext, acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { type EditorState, type Extension, Prec } from "@codemirror/state";
import { EditorView, activateHover, hoverTooltip, keymap } from "@codemirror/view";

import { element, span } from "../dom.js";
import type { Library } from "../library/library.js";
import type { EncodedItem, Position, TextRange } from "../library/types.js";
import { prose } from "../parts.js";
import { offsetOf } from "./marks.js";

interface HelpSources {
  library: Library;
  file: string;
  goTo(range: TextRange): void;
}

/** An instruction's bits, field by field. */
function encoding({ address, code, instruction, fields }: EncodedItem): HTMLElement {
  const rows = fields.map(({ name, bits, meaning }) =>
    element(
      "tr",
      {},
      element("th", {}, name),
      element("td", { class: "bits" }, bits),
      element("td", {}, ...prose(meaning)),
    ),
  );
  return element(
    "div",
    { class: "encoding" },
    element("code", {}, span("faint", address), "  ", element("b", {}, code), "  ", instruction),
    element("table", {}, ...rows),
  );
}

export function wordHelp({ library, file, goTo }: HelpSources): Extension {
  const positionAt = ({ doc }: EditorState, offset: number): Position => {
    const line = doc.lineAt(offset);
    return { file, line: line.number - 1, column: offset - line.from };
  };
  // A file that the library refuses has no help. The list of problems says why.
  const nothing = () => null;

  const explain = async ({ state }: EditorView, offset: number) => {
    const hover = await library.ask("hover", positionAt(state, offset)).catch(nothing);
    const items = hover?.items ?? [];
    if (!hover || (!hover.meaning && items.length === 0)) return null;
    const { line, start, end } = hover.range;
    const dom = element(
      "div",
      { class: "explanation" },
      hover.meaning && element("p", {}, ...prose(hover.meaning)),
      ...items.map(encoding),
    );
    return {
      pos: offsetOf(state.doc, line, start),
      end: offsetOf(state.doc, line, end),
      create: () => ({ dom }),
    };
  };

  const complete = async (context: CompletionContext) => {
    if (!context.explicit && !context.matchBefore(/[\w$.&%]/)) return null;
    const found = await library
      .ask("complete", positionAt(context.state, context.pos))
      .catch(nothing);
    if (!found) return null;
    const [{ line, start }, completions] = found;
    return {
      from: offsetOf(context.state.doc, line, start),
      options: completions.map(({ name, detail, meaning }) => ({
        label: name,
        detail,
        info: meaning?.replaceAll("`", ""),
      })),
    };
  };

  const goToDefinition = ({ state }: EditorView, offset = state.selection.main.head) => {
    void library
      .ask("definition", positionAt(state, offset))
      .then((range) => range && goTo(range), nothing);
    return true;
  };

  const explainAtCursor = (view: EditorView) => {
    activateHover(view, view.state.selection.main.head, 1);
    return true;
  };

  return [
    hoverTooltip(explain, { hideOnChange: true }),
    // Enter must start a new line, even if the last word begins a longer one, as `J` begins `JEQ`.
    autocompletion({ override: [complete], icons: false, selectOnOpen: false }),
    Prec.high(
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        { key: "F12", run: (view) => goToDefinition(view) },
        { key: "Mod-b", run: (view) => goToDefinition(view) },
        { key: "F1", run: explainAtCursor },
      ]),
    ),
    EditorView.domEventHandlers({
      mousedown(event, view) {
        const offset = view.posAtCoords(event);
        return (event.ctrlKey || event.metaKey) && offset !== null && goToDefinition(view, offset);
      },
    }),
  ];
}

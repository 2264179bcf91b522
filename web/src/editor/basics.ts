// What every text editor of the page has.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";

export function basics(label: string): Extension {
  return [
    history(),
    highlightSpecialChars(),
    EditorState.tabSize.of(8),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
    // The page opens a dropped file. Without this, the editor would also insert its text.
    EditorView.domEventHandlers({ drop: (event) => !!event.dataTransfer?.files.length }),
  ];
}

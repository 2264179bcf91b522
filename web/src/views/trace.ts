import { element } from "../dom.js";
import { TraceView } from "../trace/view.js";
import { AnswerBox, type Page, type View } from "./view.js";

/** The animated trace of the active file. After an edit, it stays at the same step. */
export function traceView(page: Page): View {
  const box = new AnswerBox(page);
  const root = element("div", { class: "view bare" }, box.element);
  let trace: TraceView | undefined;
  addEventListener("keydown", (event) => {
    const isMeantForIt = event.target === document.body || root.contains(event.target as Node);
    if (isMeantForIt && trace?.element.checkVisibility()) trace.handleKey(event);
  });
  return {
    element: root,
    isWide: true,
    leave: () => trace?.stop(),
    refresh: () =>
      box.show(page.library.ask("trace", { file: page.workspace.active }), (replay) => {
        const step = trace?.state.replay.source === replay.source ? trace.state.stepsTaken : 0;
        trace?.stop();
        trace = new TraceView(replay);
        trace.go(step);
        return [trace.element];
      }),
  };
}

import { element } from "../dom.js";
import { TraceView } from "../trace/view.js";
import { AnswerBox, type Page, type View } from "./view.js";

/** These use the arrow keys themselves. */
const TAKES_KEYS = "dialog, select, [type=text], [role=tab]";

/** The animated trace of the active file. After an edit, it stays at the same step. */
export function traceView(page: Page): View {
  const { workspace, library } = page;
  const box = new AnswerBox(page);
  let view: TraceView | undefined;
  let shownFile = "";
  addEventListener("keydown", (event) => {
    const isTaken = event.target instanceof Element && event.target.closest(TAKES_KEYS);
    if (!isTaken && view?.element.checkVisibility()) view.shown.handleKey(event);
  });
  const refresh = () => {
    const file = `${workspace.project.id} ${workspace.active}`;
    return box.show(library.ask("trace", { file: workspace.active }), (trace) => {
      const step = file === shownFile ? view?.first.stepsTaken : 0;
      view?.shown.stop();
      view = new TraceView(trace);
      shownFile = file;
      view.first.go(step);
      return [view.element];
    });
  };
  return {
    element: element("div", { class: "view bare" }, box.element),
    isWide: true,
    leave: () => view?.shown.stop(),
    refresh,
  };
}

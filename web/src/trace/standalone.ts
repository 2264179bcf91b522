// The script of the page that `loadgo trace --format html` writes.

import { pageAddress } from "../dom.js";
import type { LoadTrace, Trace } from "../library/types.js";
import { changeTypeSize } from "../type-size.js";
import { stepsThrough } from "./steps.js";
import { TraceView } from "./view.js";

/** Browsers refuse to change the address very often, as when a key is held down. */
const LINK_DELAY_MILLISECONDS = 200;

changeTypeSize(0);
const data: Trace | LoadTrace = JSON.parse(document.querySelector("#trace")!.textContent);
const isAssembly = (it: Trace | LoadTrace): it is Trace => !("stage" in (it.steps[0] ?? {}));
const trace = isAssembly(data) ? data : undefined;
const view = new TraceView(isAssembly(data) ? { assembly: data } : { loading: data });
/** The trace that the page's address points into. */
const linked = view.first;
document.querySelector("main")!.append(view.element);

function linkToStep(): string {
  const { stepsTaken } = linked;
  if (stepsTaken === 0) return pageAddress();
  const line = trace?.steps[stepsTaken - 1]?.line ?? null;
  const endsItsLine = trace && line !== null && stepsThrough(trace, line) === stepsTaken;
  return endsItsLine ? `#line=${line}` : `#step=${stepsTaken}`;
}

function followLink(): void {
  const link = new URLSearchParams(location.hash.slice(1));
  const number = Math.trunc(Number(link.get("line") ?? link.get("step"))) || 0;
  linked.go(trace && link.has("line") ? stepsThrough(trace, number) : number);
}

let timer: number | undefined;
linked.onMove = () => {
  clearTimeout(timer);
  timer = window.setTimeout(
    () => history.replaceState(null, "", linkToStep()),
    LINK_DELAY_MILLISECONDS,
  );
};
addEventListener("keydown", (event) => view.shown.handleKey(event));
addEventListener("hashchange", followLink);
followLink();

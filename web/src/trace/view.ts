// The animated trace. Both the workbench and the page of `loadgo trace --format html` show it.

import { element, fill } from "../dom.js";
import type { ShownTrace } from "../library/types.js";
import { AssemblyView } from "./assembly.js";
import { LoadingView } from "./loading.js";
import type { Player } from "./player.js";

/** An object program has only its loading. A source's assembly has a button that leads on to it. */
export class TraceView {
  readonly element = element("div", { class: "traces" });
  /** The player that is shown at the start. */
  readonly first: Player;
  shown: Player;

  constructor(trace: ShownTrace) {
    this.first =
      "assembly" in trace ? new AssemblyView(trace.assembly) : new LoadingView(trace.loading);
    this.shown = this.first;
    fill(this.element, this.first.element);
    if ("assembly" in trace && trace.assembly.loading) {
      const loading = new LoadingView(trace.assembly.loading);
      this.first.offer("Load the records", () => this.#show(loading));
      loading.offer("To the source", () => this.#show(this.first));
    }
  }

  #show(player: Player): void {
    this.shown.stop();
    this.shown = player;
    fill(this.element, player.element);
    player.go();
    player.element.focus({ preventScroll: true });
  }
}

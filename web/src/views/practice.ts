// Problems like those of an exam. The library makes them, and marks the answers.

import { button, element, fill, pageAddress, span } from "../dom.js";
import type { ChosenProblem, Worksheet } from "../library/types.js";
import { putOnPaper } from "../paper.js";
import { refusalList } from "../notices.js";
import { heading, line, note, prose } from "../parts.js";
import { ProblemChooser } from "./practice/chooser.js";
import { showLink, showPrinting } from "./practice/handing-out.js";
import { SheetView } from "./practice/sheet.js";
import type { Page, View } from "./view.js";

/** The page's address, with the part that leads to a problem. */
function addressOf(problem?: ChosenProblem): string {
  const page = pageAddress();
  if (!problem) return page;
  return "name" in problem ? `${page}#practice=${problem.name}` : `${page}#practice`;
}

export class PracticeView implements View {
  readonly element: HTMLElement;
  /** The editor would show the answers. */
  readonly isWide = true;
  readonly #chooser: ProblemChooser;
  readonly #body = element("div", { class: "answer" });
  readonly #task = line();
  /** All that the shown sheet depends on. It stays, with its open workings, while this is equal. */
  #shown = "";
  #latest = 0;

  constructor(private readonly page: Page) {
    this.#chooser = new ProblemChooser(page, () => this.refresh());
    this.element = element(
      "div",
      { class: "view card practice" },
      heading("Practice", ...this.#chooser.controls),
      this.#task,
      this.#body,
    );
  }

  /** Goes to any problem that the page's address names. It says whether that is for this view. */
  openLink(): boolean {
    const [isForPractice, name] = /^#practice(?:=(.*))?$/.exec(location.hash) ?? [];
    if (name !== undefined) this.#chooser.choose({ name });
    return isForPractice !== undefined;
  }

  async refresh(): Promise<void> {
    const { library, editor } = this.page;
    const number = ++this.#latest;
    try {
      const problem = await this.#chooser.update();
      // With this address, a reload comes back to the same problem.
      if (!this.element.hidden) history.replaceState(history.state, "", addressOf(problem));
      const sheet = await library.ask("worksheet", { problem });
      if (number === this.#latest) this.#show(problem, sheet);
    } catch (error) {
      if (number !== this.#latest) return;
      this.#shown = "";
      fill(this.#task);
      const reasons = refusalList(error, (range) => editor.goTo(range));
      fill(this.#body, note("No problem can be shown:"), reasons);
    }
  }

  leave(): void {
    history.replaceState(history.state, "", addressOf());
    putOnPaper();
  }

  #show(problem: ChosenProblem, sheet: Worksheet): void {
    const wanted = JSON.stringify([this.page.workspace.project.id, problem, sheet]);
    if (wanted === this.#shown) return;
    this.#shown = wanted;
    putOnPaper();
    const score = element("b", { role: "status" });
    const view = new SheetView(this.page, problem, sheet, score);
    const again = () => confirm("Delete your answers to this problem?") && view.clear();
    fill(
      this.#task,
      note(...prose(sheet.task), " Press Enter after each answer."),
      span("", score),
      button("Start again", again),
      "name" in problem && button("Link", () => showLink(addressOf(problem))),
      button("Print", () => showPrinting(this.page.library, problem)),
    );
    fill(this.#body, view.element);
  }
}

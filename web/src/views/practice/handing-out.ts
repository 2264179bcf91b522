// The dialogs with which an instructor sets a problem: as a link, or on paper.

import { linkLine } from "../../dialogs/saving.js";
import { showDialog } from "../../dialogs/dialog.js";
import { button, element } from "../../dom.js";
import type { Library } from "../../library/library.js";
import type { ChosenProblem, Exercise, Worksheet } from "../../library/types.js";
import { putOnPaper } from "../../paper.js";
import { refusalList } from "../../notices.js";
import { labelled, line, note, prose } from "../../parts.js";
import { laterProblem } from "./chooser.js";

const MOST_PROBLEMS = 30;

export function showLink(address: string): void {
  showDialog(
    "Link to this problem",
    ...linkLine(
      address,
      "The link holds the kind and the number of this problem, and none of your answers.",
    ),
  );
}

/** `answerOf` fills the cell beside each exercise. */
function exerciseTable(
  { exercises }: Worksheet,
  answerOf: (exercise: Exercise) => string,
  hasWorking = false,
): HTMLElement {
  const table = element("table");
  for (const [index, exercise] of exercises.entries()) {
    const { heading, subject, remark, working } = exercise;
    const addRow = (...cells: HTMLElement[]) => table.append(element("tr", {}, ...cells));
    if (heading !== exercises[index - 1]?.heading) addRow(element("th", { colspan: 2 }, heading));
    addRow(
      element("td", {}, subject, remark && element("small", {}, ...prose(remark))),
      element("td", {}, answerOf(exercise)),
    );
    // A target address and its value have one working, which follows the two.
    if (hasWorking && working !== exercises[index + 1]?.working)
      addRow(element("td", { colspan: 2 }, element("pre", {}, working)));
  }
  return table;
}

function problemOnPaper(title: string, sheet: Worksheet): HTMLElement {
  return element(
    "section",
    { class: "new-page" },
    element("h2", {}, title),
    element("p", {}, ...prose(sheet.task)),
    element("pre", {}, sheet.lines.join("\n")),
    exerciseTable(sheet, () => ""),
  );
}

function keyOnPaper(title: string, sheet: Worksheet, hasWorking: boolean): HTMLElement {
  const table = exerciseTable(sheet, ({ answer }) => answer, hasWorking);
  return element("section", {}, element("h2", {}, `Key to ${title}`), table);
}

export function showPrinting(library: Library, first: ChosenProblem): void {
  const total = element("input", { type: "number", min: 1, max: MOST_PROBLEMS, value: 1 });
  total.required = true;
  const working = element("input", { type: "checkbox" });
  const printAll = async (draw: (title: string, sheet: Worksheet) => HTMLElement) => {
    if (!total.reportValidity()) return;
    const sections = [];
    try {
      for (let index = 0; index < total.valueAsNumber; index++) {
        const problem = "name" in first ? laterProblem(first.name, index) : first;
        const sheet = await library.ask("worksheet", { problem });
        const name = "name" in problem ? problem.name : problem.file;
        sections.push(draw(`${index + 1}. ${sheet.title} (${name})`, sheet));
      }
    } catch (error) {
      return dialog.append(refusalList(error));
    }
    putOnPaper(...sections);
    print();
  };
  const dialog = showDialog(
    "Print a sheet",
    note(
      "name" in first && "The sheet starts with this problem, and goes on with the next numbers. ",
      "The key is printed apart from the problems. Your own answers are not printed.",
    ),
    line(
      "name" in first && labelled("Problems", total),
      labelled("Put the working in the key", working),
    ),
    line(
      button("Print the problems", () => printAll(problemOnPaper), { class: "primary" }),
      button("Print the key", () =>
        printAll((title, sheet) => keyOnPaper(title, sheet, working.checked)),
      ),
    ),
  );
  dialog.addEventListener("close", () => putOnPaper());
  // A link to another problem leaves this dialog with the old one.
  addEventListener("hashchange", () => dialog.close(), { once: true });
}

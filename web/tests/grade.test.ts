// Each result of the view Grade is compared with the command's, byte for byte.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import type { Locator, Page } from "playwright-core";

import { drop, openWorkbench, press, see, showView, texts } from "./driving.js";
import { downloaded, folder, inspect, loadgo, pageTest, printedText, read } from "./support.js";

const COPY = "programs/fig2-18.asm";
const CLASS = "programs/class/submissions";
const RIGHT = `${CLASS}/right/copy.obj`;
const WRONG = `${CLASS}/lost-index-bit/copy.obj`;

const zipfile = (...words: string[]) => execFileSync("python3", ["-m", "zipfile", ...words]);
const inFolder = (path: string) => readdirSync(path).map((name) => join(path, name));

function written(name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

function zipped(name: string, paths: string[]): string {
  zipfile("-c", join(folder, name), ...paths);
  return join(folder, name);
}

/** Kim has handed in two answers, Lee a PDF, and Max nothing. Nobody has the id 999. */
function canvasExport(): string {
  const files = join(folder, "canvas");
  mkdirSync(files);
  cpSync(RIGHT, join(files, "doejo_102_9000_copy.obj"));
  cpSync(WRONG, join(files, "roekim_101_9001_copy.obj"));
  cpSync(RIGHT, join(files, "roekim_101_9002_other.obj"));
  cpSync(WRONG, join(files, "nobody_999_9004_copy.obj"));
  writeFileSync(join(files, "poelee_103_9003_copy.pdf"), "%PDF-1.4\0");
  return zipped("submissions.zip", inFolder(files));
}

const EXPORT = canvasExport();
const BOOK = written(
  "book.csv",
  `Student,ID,Section,HW 1 (55),HW 2 (56),Current Score\r\nPoints Possible,,,20,10,(read only)\r
"Roe, Kim",101,A,,,\r\n"Doe, Jo",102,A,,,\r\n"Poe, Lee",103,A,,,\r\n"Moe, Max",104,A,,,\r\n`,
);

function give(page: Page, selector: string, ...paths: string[]): Promise<void> {
  const files = paths.map((path) => ({ name: basename(path), bytes: [...readFileSync(path)] }));
  return drop(page, selector, files);
}

async function decide(page: Page, work: RegExp, choices: Record<string, string>): Promise<void> {
  const form = page.getByRole("form", { name: work });
  for (const [label, value] of Object.entries(choices)) {
    const control = form.getByLabel(label);
    const isMenu = await control.evaluate((it) => it.tagName === "SELECT");
    await (isMenu ? control.selectOption(value) : control.fill(value));
  }
  await form.getByRole("button", { name: "Apply" }).click();
  await page.getByText("Grading…").waitFor({ state: "detached" });
  assert.deepEqual(await texts(page, "form [role=alert]:not(:empty)"), []);
}

async function compareReports(page: Page, words: string[]): Promise<void> {
  const command = (...more: string[]) => loadgo(["grade", ...words, ...more]);
  assert.equal(await downloaded(page, "Download the CSV"), command("--format", "csv"));
  assert.equal(await downloaded(page, "Download the class page"), command("--format", "html"));
  const [zip] = await Promise.all([
    page.waitForEvent("download"),
    press(page, "Download the notes"),
  ]);
  const [own, theirs] = [`${await zip.path()}-page`, `${await zip.path()}-command`];
  zipfile("-e", await zip.path(), own);
  command("--feedback", theirs);
  const notes = (path: string) => inFolder(path).map((it) => [basename(it), read(it)]);
  assert.deepEqual(notes(own), notes(theirs));
}

pageTest("an instructor goes from a site's export to its gradebook", async (page) => {
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK);
  await give(page, ".zone.reference", COPY);
  await see(page, ".zone.roster", "book.csv is no student's work");
  await see(page, "h2", "4 students to review");
  await inspect(page, "grade-reviews");
  assert.equal(await downloaded(page, "copy.pdf"), "%PDF-1.4\0");
  await decide(page, /roekim/, { "File that counts": "copy.obj" });
  await decide(page, /poelee/, { "Score, of 100": "62.5", Comment: "- Send text, not a PDF." });
  await decide(page, /nobody_999/, { "Whose work it is": "104" });
  await see(page, "h2", "Nobody needs review");
  const column = page.getByLabel("Column for the grades");
  assert.deepEqual(await column.locator("option").allTextContents(), [
    "Choose…",
    "HW 1 (55)",
    "HW 2 (56)",
  ]);
  await column.selectOption("HW 1 (55)");

  const overrides = written("overrides.csv", await downloaded(page, "Save the decisions"));
  const words = [COPY, EXPORT, "--roster", BOOK, "--overrides", overrides];
  const gradebook = loadgo(["grade", ...words, "--format", "gradebook", "--column", "HW 1"]);
  assert.match(gradebook, /"Poe, Lee",103,A,12.5,,\r\n"Moe, Max",104,A,15.84,/);
  assert.equal(await downloaded(page, "Download the gradebook"), gradebook);
  await compareReports(page, words);
  assert.match(await printedText(page), /for Poe, Lee.*\n+.*: - Send text/);
  await inspect(page, "grade-settled");

  await page.reload();
  await give(page, "body", overrides, EXPORT, BOOK, COPY);
  await see(page, "h2", "Nobody needs review");
  assert.equal(await downloaded(page, "Save the decisions"), read(overrides));
});

async function openOtherGrade(
  page: Page,
  student: string,
  task = "The whole work",
): Promise<Locator> {
  const other = page.locator("details.review");
  if ((await other.getAttribute("open")) === null) await other.locator("summary").click();
  await other.getByLabel("Student").selectOption({ label: student });
  await other.getByLabel("Task").selectOption(task);
  return other;
}

function entries(form: Locator): Promise<string[]> {
  return Promise.all([/score, of/i, "Comment"].map((it) => form.getByLabel(it).inputValue()));
}

/** The scores of a submission in the CSV, one for each owner. */
async function scoresOf(page: Page, submission: string): Promise<string[]> {
  const rows = (await downloaded(page, "Download the CSV")).split("\n");
  return rows.filter((row) => row.startsWith(`${submission},`)).map((row) => row.split(",")[1]!);
}

pageTest("a draft survives when another review is settled", async (page) => {
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY);
  await give(page, ".zone.submission", written("late.obj", read(WRONG)));
  const absent = page.getByRole("form", { name: "Moe, Max" });
  await absent.getByText(/late.obj/).waitFor();
  await absent.getByLabel("Whole score").fill("4");
  await absent.getByLabel("Comment").fill("Please see");
  // This also changes the reason for the review of Max.
  await decide(page, /^late.obj/, { "Whose work it is": "nobody" });
  assert.doesNotMatch(await absent.innerText(), /late.obj may/);
  assert.equal(await absent.getByLabel("Whole score").inputValue(), "4");
  assert.equal(await absent.getByLabel("Comment").inputValue(), "Please see");
});

pageTest("the panel for another grade keeps its student and its drafts", async (page) => {
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY);
  const other = await openOtherGrade(page, "Doe, Jo (doejo_102)");
  await other.getByLabel("Whole score").fill("44");
  await other.getByLabel("Comment").fill("draft");
  await other.getByRole("button", { name: "Add a team member" }).click();
  await other.getByLabel("Member 2").selectOption("103");
  await page.getByLabel("Column for the grades").selectOption("HW 2 (56)");
  page.once("dialog", (dialog) => dialog.accept());
  await downloaded(page, "Download the gradebook");
  // This moves the rows of the class.
  await decide(page, /nobody_999/, { "Whose work it is": "104" });
  await other.getByRole("form", { name: /doejo/ }).waitFor();
  assert.deepEqual(await entries(other), ["44", "draft"]);

  await openOtherGrade(page, "Roe, Kim (roekim_101)");
  assert.deepEqual(await entries(other), ["", ""]);
  await openOtherGrade(page, "Doe, Jo (doejo_102)");
  assert.deepEqual(await entries(other), ["44", "draft"]);
  assert.equal(await other.getByLabel("Member 2").inputValue(), "103");
});

pageTest("a student is chosen as the panel opens, and nobody takes their place", async (page) => {
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY);
  await see(page, "h2", "4 students to review");
  const other = page.locator("details.review");
  await other.evaluate((panel: HTMLDetailsElement) => {
    panel.open = true;
    const menu = panel.querySelector("select")!;
    menu.selectedIndex = [...menu.options].findIndex(({ text }) => text === "Moe, Max");
    menu.dispatchEvent(new Event("change"));
  });
  await other.getByRole("form", { name: "Moe, Max" }).waitFor();
  await decide(page, /nobody_999/, { "Whose work it is": "104" });
  assert.equal(await other.getByRole("form").count(), 0);
});

pageTest("a form shows the decisions in force, and can take them back", async (page) => {
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY);
  await decide(page, /roekim/, { "Score, of 100": "70", Comment: "First" });
  const other = await openOtherGrade(page, "Roe, Kim (roekim_101)");
  await other.getByLabel("Task").selectOption({ index: 0 });
  assert.deepEqual(await entries(other), ["70", "First"]);
  await decide(page, /roekim/, { "File that counts": "copy.obj" });
  await see(page, "form", "Your score counts, whichever file is chosen");
  assert.deepEqual(await scoresOf(page, "roekim_101"), ["70"]);
  await inspect(page, "grade-in-force");

  await decide(page, /roekim/, { "Score, of 100": "", Comment: "Second" });
  assert.deepEqual(await scoresOf(page, "roekim_101"), ["79.2"]);
  assert.match(
    await downloaded(page, "Save the decisions"),
    /^submission.*\nroekim_101,[^,]*,copy.obj,,Second,,\w+\n$/,
  );
  assert.equal(await other.getByLabel("File that counts").inputValue(), "copy.obj");
  await page.getByRole("button", { name: /Remove the decision.*Second/ }).click();
  await downloaded(page, "Download the CSV");
  assert.deepEqual(await entries(other), ["", ""]);
});

pageTest("a review that opens again has no entry from before", async (page) => {
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY);
  await decide(page, /nobody_999/, { "Whose work it is": "104", Comment: "Late" });
  for (const text of [/Remove the decision.*Late/, /Remove the decision.*104/]) {
    await page.getByRole("button", { name: text }).click();
    await downloaded(page, "Download the CSV");
  }
  const form = page.getByRole("form", { name: /nobody_999/ });
  assert.deepEqual(await entries(form), ["", ""]);
  assert.equal(await form.getByLabel("Whose work it is").inputValue(), "");
});

pageTest("a decision that another change overtakes stays in its form", async (page) => {
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY);
  const form = page.getByRole("form", { name: /poelee/ });
  await form.getByLabel("Score, of 100").fill("30");
  await form.evaluate((it: HTMLFormElement) => {
    it.requestSubmit();
    document.querySelector(".grade > details select")!.dispatchEvent(new Event("change"));
  });
  await see(page, "form", "Press Apply again");
  assert.deepEqual(await entries(form), ["30", ""]);
});

pageTest("the instructor names a team, grades it, and changes its members", async (page) => {
  const book = written("namesakes.csv", read(BOOK).replace("Moe, Max", "Doe, Jo"));
  await openWorkbench(page);
  await give(page, "body", EXPORT, book, COPY);
  const alone = await openOtherGrade(page, "Doe, Jo (doejo_102)");
  await alone.getByRole("button", { name: "Add a team member" }).click();
  await decide(page, /doejo/, { "Member 2": "104" });
  assert.match(
    await downloaded(page, "Save the decisions"),
    /\ndoejo_102,,,,,102,w\w+\ndoejo_102,,,,,104,w\w+\n$/,
  );

  const other = await openOtherGrade(page, "Doe, Jo, id 104 (doejo_102)");
  await see(page, ".note", "The team: Doe, Jo, id 102 (score 100); Doe, Jo, id 104 (score 100).");
  assert.equal(await other.getByLabel("Whose work it is").inputValue(), "102");
  assert.equal(await other.getByLabel("Member 2").inputValue(), "104");
  await inspect(page, "grade-team");
  await decide(page, /doejo/, { "Whole score": "50" });
  assert.deepEqual(await scoresOf(page, "doejo_102"), ["100", "50"]);

  await openOtherGrade(page, "Doe, Jo, id 102 (doejo_102)");
  await decide(page, /doejo/, { "Whole score": "80", "These are for": "The whole team" });
  assert.deepEqual(await scoresOf(page, "doejo_102"), ["80", "80"]);
  const overrides = written("team.csv", await downloaded(page, "Save the decisions"));
  await compareReports(page, [COPY, EXPORT, "--roster", book, "--overrides", overrides]);

  await openOtherGrade(page, "Doe, Jo, id 102 (doejo_102)");
  await decide(page, /doejo/, { "Member 2": "No member" });
  assert.deepEqual(await scoresOf(page, "doejo_102"), ["80"]);
});

pageTest("a member's late work shows their score and comment to no other member", async (page) => {
  const rows = "submission,student,score,comment\ndoejo_102,102,,\ndoejo_102,104,50,Did little\n";
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY, written("team.csv", rows));
  await see(page, ".decisions", "Did little");
  await give(page, ".zone.submission", written("104.obj", read(RIGHT)));
  const form = page.getByRole("form", { name: /^Doe, Jo/ });
  await form.getByLabel("These are for").waitFor();
  assert.equal(await form.getByLabel("Whole score").inputValue(), "");
  assert.equal(await form.getByLabel("Comment").inputValue(), "");
});

pageTest("a review that one member has is settled for that member alone", async (page) => {
  const rows = "submission,student,score,work\ndoejo_102,102,,\ndoejo_102,104,40,w00000001\n";
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY, written("old.csv", rows));
  await decide(page, /^Moe, Max/, { "Score, of 100": "45" });
  assert.deepEqual((await scoresOf(page, "doejo_102")).toSorted(), ["100", "45"]);
});

pageTest("a team's decision leaves a member's older score for review", async (page) => {
  const rows = "submission,student,score,work\nroekim_101,101,,\nroekim_101,104,10,w00000001\n";
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY, written("old.csv", rows));
  await decide(page, /^Roe, Kim/, { "File that counts": "other.obj" });
  await see(page, ".decisions", "the score is 10");
  assert.deepEqual((await scoresOf(page, "roekim_101")).toSorted(), ["", "100"]);
});

pageTest("a removed file's owner does not get the next file of that name", async (page) => {
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY);
  await give(page, ".zone.submission", written("fixed.obj", read(RIGHT)));
  await decide(page, /^fixed.obj/, { "Whose work it is": "104" });
  await press(page, "Remove fixed.obj");
  await see(page, ".messages", /so are these decisions.*fixed.obj: the work belongs to Moe/);
  await give(page, ".zone.submission", written("fixed.obj", read(WRONG)));
  await page.getByRole("form", { name: /^fixed.obj/ }).waitFor();
});

pageTest("a saved owner must be confirmed for another file of that name", async (page) => {
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY);
  await give(page, ".zone.submission", written("fixed.obj", read(RIGHT)));
  await decide(page, /^fixed.obj/, { "Whose work it is": "104" });
  const saved = written("saved.csv", await downloaded(page, "Save the decisions"));
  await page.reload();
  await give(page, "body", EXPORT, BOOK, COPY);
  await give(page, ".zone.submission", written("fixed.obj", read(WRONG)), saved);
  const form = page.getByRole("form", { name: /fixed.obj/ });
  await form.getByText("If these are still its owners").waitFor();
  await form.getByRole("button", { name: "Apply" }).click();
  await form.waitFor({ state: "detached" });
});

pageTest("a decision holds when a second export has the same work", async (page) => {
  const attempt = "HW_ann_attempt_2026-03-02-10-00-00";
  const files = [
    written(`${attempt}.txt`, "Name: Ann Lee (ann)\nSubmission Field:\nHere it is.\nComments:\n"),
    written(`${attempt}_copy.pdf`, "%PDF-1.4\0"),
  ];
  await openWorkbench(page);
  await give(page, "body", zipped("monday.zip", files), COPY);
  await decide(page, /HW_ann/, { "Score, of 100": "55" });
  await give(page, ".zone.submission", zipped("friday.zip", files));
  await see(page, ".zone.submission", "friday.zip");
  assert.match(await downloaded(page, "Download the CSV"), /\nHW_ann,55,/);
});

pageTest("a comment on other work is kept, in case that work is given again", async (page) => {
  const rows = "submission,comment,work\ndoejo_102,Good second attempt,w00000001\n";
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY, written("comment.csv", rows));
  await page.getByText("Grading…").waitFor({ state: "detached" });
  assert.match(await downloaded(page, "Save the decisions"), /Good second attempt/);
});

pageTest("a member cannot be added to work that has no owner", async (page) => {
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY);
  const form = page.getByRole("form", { name: /nobody_999/ });
  await form.getByRole("button", { name: "Add a team member" }).click();
  await form.getByLabel("Member 2").selectOption("104");
  await form.getByRole("button", { name: "Apply" }).click();
  await see(page, "form [role=alert]", "Choose whose work it is");
});

pageTest("all decisions are removed only after a question", async (page) => {
  const file = (name: string, row: string) => written(name, `submission,score\n${row}\n`);
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY, file("own.csv", "poelee_103,10"));
  await see(page, ".zone.submission", "own.csv has 1 decision");
  const questions: string[] = [];
  page.on("dialog", (dialog) => {
    void (questions.push(dialog.message()) === 1 ? dialog.dismiss() : dialog.accept());
  });
  await press(page, "Remove all");
  await give(page, "body", file("ta.csv", "roekim_101,20"));
  await see(page, ".decisions", "roekim_101");
  await press(page, "Remove all");
  await see(page, "h2", "4 students to review");
  assert.deepEqual(questions, [
    "Remove 1 decision?",
    "Remove 2 decisions? Your latest changes are not saved.",
  ]);
  assert.doesNotMatch(await page.locator(".zone.submission").innerText(), /decision/);
});

pageTest("an absent student's 0 is removed when their work is found", async (page) => {
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY);
  await decide(page, /Moe, Max/, { "Whole score": "0" });
  await decide(page, /nobody_999/, { "Whose work it is": "104" });
  await see(page, "[role=status]", /decisions are removed. Moe, Max: the score is 0/);
  assert.deepEqual(await scoresOf(page, "nobody_999"), ["79.2"]);
});

pageTest("a gradebook that is taken for a student's work can become the roster", async (page) => {
  await openWorkbench(page);
  await showView(page, "Grade");
  await give(page, "body", BOOK, COPY);
  await see(page, ".zone.submission", "book.csv counts as a student's work");
  await inspect(page, "grade-possible-roster");
  await press(page, "Use it as the roster: book.csv");
  assert.deepEqual(await texts(page, ".zone.roster li b"), ["book.csv"]);
  assert.deepEqual(await texts(page, ".zone.submission b:not(:empty)"), []);
});

pageTest("students' own zips stay apart, and a rubric's files join it", async (page) => {
  const rubric = "programs/class/rubric.toml";
  const zips = ["right", "two-passes", "dropped-digit"].map((name) =>
    zipped(`${name}.zip`, inFolder(join(CLASS, name))),
  );
  await openWorkbench(page);
  await showView(page, "Grade");
  await give(page, ".zone.reference", rubric);
  await see(page, ".notices", /fig2-18.asm: drop that file/);
  await give(page, ".zone.reference", COPY);
  await give(page, ".zone.submission", ...zips);
  await see(page, "summary", "Each zip is read as one student's work");
  assert.deepEqual(await texts(page, ".zone.reference li b"), ["rubric.toml", "fig2-18.asm"]);
  await compareReports(page, [rubric, ...zips, "--each"]);
  await give(page, ".zone.reference", rubric);
  await see(page, ".zone.reference", "rubric.toml has replaced the earlier rubric.toml");
});

pageTest("the line about zips is true of one and of several", async (page) => {
  await openWorkbench(page);
  await give(page, "body", EXPORT, COPY);
  await see(page, "summary", "The zip is read as a whole class");
  await give(page, ".zone.submission", zipped("late.zip", [RIGHT]));
  await see(page, "summary", "and any other as a student's work");
  await page.getByText("More choices").click();
  await page.getByLabel("Each zip holds").selectOption("class");
  await see(page, "summary", "Each zip is read as a part of the class");
});

pageTest("the printed table has one line for each student, however long", async (page) => {
  const name = "Maria de los Angeles Fernandez Castellanos_7001_assignsubmission_file";
  cpSync(WRONG, join(folder, name, "copy.obj"));
  await openWorkbench(page);
  await give(page, "body", zipped("long.zip", [join(folder, name)]), COPY);
  await see(page, "h2", "Nobody needs review");
  await page.setViewportSize({ width: 700, height: 900 });
  await page.emulateMedia({ media: "print" });
  const table = page.locator(".unwrapped pre");
  assert.match(await table.innerText(), /^submission.*\nMaria.*\n$/);
  const lines = await table.evaluate((it) => {
    const range = new Range();
    range.selectNodeContents(it);
    return new Set([...range.getClientRects()].map(({ top }) => top)).size;
  });
  assert.equal(lines, 2);
});

pageTest("a submission does not replace another of its name", async (page) => {
  await openWorkbench(page);
  await showView(page, "Grade");
  await give(page, ".zone.submission", RIGHT);
  await give(page, ".zone.submission", WRONG);
  await see(page, ".zone.submission", "two different files are called copy.obj (rename one");
  await give(page, ".zone.reference", COPY);
  await give(page, ".zone.submission", RIGHT);
  await see(page, ".zone.submission", "has replaced");
  assert.deepEqual(await scoresOf(page, "copy.obj"), ["100"]);
});

pageTest("the decisions can be saved after the class is removed", async (page) => {
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY);
  await decide(page, /poelee/, { "Score, of 100": "30" });
  await press(page, "Remove submissions.zip");
  await page.getByText("The grades appear when").waitFor();
  assert.match(await downloaded(page, "Save the decisions"), /poelee_103,.*,30,/);
});

pageTest("a draft stays in sight when another decision settles its review", async (page) => {
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY);
  const max = page.getByRole("form", { name: /Moe, Max/ });
  await max.getByLabel("Whole score").fill("40");
  await decide(page, /nobody_999/, { "Whose work it is": "nobody" });
  await max.getByText("What you have entered here is not applied").waitFor();
  await decide(page, /Moe, Max/, {});
  await see(page, ".decisions", "the score is 40");
  assert.equal(await max.count(), 0);
});

pageTest("one file cannot stand for two references of the same name", async (page) => {
  const task = (name: string) => `[[task]]\nname = "${name}"\nreference = "${name}/fig2-18.asm"\n`;
  await openWorkbench(page);
  await showView(page, "Grade");
  await give(page, ".zone.reference", written("two.toml", task("one") + task("two")), COPY);
  await see(page, ".notices", "cannot tell it from one/fig2-18.asm");
});

pageTest(
  "the class page's link stays in the page, and printing gives every student",
  async (page) => {
    const zip = zipped("class.zip", inFolder(CLASS));
    await openWorkbench(page);
    await give(page, "body", zip);
    await give(page, ".zone.reference", COPY);
    const report = page.frameLocator("iframe");
    await report.getByRole("link", { name: "Go to the list of students" }).click();
    await report.locator("#students:focus").waitFor();
    const printed = await printedText(page);
    for (const name of readdirSync(CLASS)) assert.match(printed, new RegExp(`for ${name}: `));
    await compareReports(page, [COPY, zip]);
    await inspect(page, "phone-grade");
    await showView(page, "Listing");
    assert.doesNotMatch(await printedText(page), /Feedback/);
  },
  { viewport: { width: 390, height: 844 } },
);

pageTest("the decisions give a person's name with their id", async (page) => {
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY, written("ids.csv", "submission,score\n102,10\n"));
  await see(page, ".decisions", "Doe, Jo (102)");
  await decide(page, /nobody_999/, { "Whose work it is": "104" });
  await see(page, ".decisions", "the work belongs to Moe, Max (104)");
});

pageTest("an absent student's 0 is removed when a newer export has their work", async (page) => {
  const late = written("moemax_104_9005_copy.obj", read(RIGHT));
  const newer = zipped("newer.zip", [...inFolder(join(folder, "canvas")), late]);
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY);
  await decide(page, /Moe, Max/, { "Whole score": "0", Comment: "Nothing came" });
  await decide(page, /poelee/, { "Score, of 100": "30" });
  await press(page, "Remove submissions.zip");
  await give(page, ".zone.submission", newer);
  await see(page, ".messages", /other work now.*Moe, Max: the score is 0; “Nothing came”/);
  assert.deepEqual(await scoresOf(page, "moemax_104"), ["100"]);
  assert.deepEqual(await scoresOf(page, "poelee_103"), ["30"]);
});

pageTest("a saved 0 for an absence does not outlive late work", async (page) => {
  const late = written("moemax_104_9005_copy.obj", read(RIGHT));
  const newer = zipped("newer.zip", [...inFolder(join(folder, "canvas")), late]);
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY);
  await decide(page, /Moe, Max/, { "Whole score": "0" });
  const saved = written("saved.csv", await downloaded(page, "Save the decisions"));
  await page.reload();
  await give(page, "body", newer, BOOK, COPY, saved);
  await see(page, ".messages", /other work now.*Moe, Max: the score is 0/);
  assert.deepEqual(await scoresOf(page, "moemax_104"), ["100"]);
});

pageTest("a saved choice of file does not outlive a new upload", async (page) => {
  const again = written("roekim_101_9009_copy.obj", read(RIGHT));
  const newer = zipped("again.zip", [join(folder, "canvas/doejo_102_9000_copy.obj"), again]);
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY);
  await decide(page, /roekim/, { "File that counts": "copy.obj" });
  await give(page, ".zone.submission", newer);
  await see(page, "form", /has changed since you decided/);
  await decide(page, /roekim/, { "File that counts": "version 2/copy.obj" });
  assert.deepEqual(await scoresOf(page, "roekim_101"), ["100"]);
});

pageTest("a whole score is confirmed as a whole, and keeps its comment", async (page) => {
  const old = "submission,score,comment,work\n102,80,on paper,none\n";
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, "programs/class/rubric.toml", COPY);
  await give(page, "body", written("old.csv", old));
  await see(page, "form", /has changed since you decided/);
  await decide(page, /^Doe, Jo \(doejo_102\)$/, { "Whole score": "80" });
  assert.deepEqual(await scoresOf(page, "doejo_102"), ["80"]);
  assert.match(await downloaded(page, "Save the decisions"), /^submission.*\n.*80,on paper.*\n$/);
});

pageTest("changed work shows its score, and the old decision can be removed", async (page) => {
  const old = "submission,score,comment,work\ndoejo_102,80,on paper,none\npoelee_103,5,,none\n";
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY, written("before.csv", old));
  await see(page, "form[aria-label*=poelee]", "the new work needs review too");
  await see(page, "form[aria-label*=doejo]", "the new work scores 100.");
  await inspect(page, "grade-changed");
  const form = page.getByRole("form", { name: /doejo/ });
  await form.getByRole("button", { name: "Remove my decision" }).click();
  assert.deepEqual(await scoresOf(page, "doejo_102"), ["100"]);
  assert.match(await downloaded(page, "Save the decisions"), /^submission.*\npoelee_103.*\n$/);
});

pageTest("an absent student's 0 does not block a score for their work", async (page) => {
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY);
  await decide(page, /Moe, Max/, { "Whole score": "0" });
  await decide(page, /nobody_999/, { "Whose work it is": "104", "Whole score": "60" });
  await see(page, ".messages", /other work now.*Moe, Max: the score is 0/);
  assert.deepEqual(await scoresOf(page, "nobody_999"), ["60"]);
});

pageTest("a newer score replaces those that it contradicts, and says so", async (page) => {
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, "programs/class/rubric.toml", COPY);
  const alone = await openOtherGrade(page, "Doe, Jo (doejo_102)");
  await alone.getByRole("button", { name: "Add a team member" }).click();
  await decide(page, /^Doe, Jo \(doejo_102\)$/, { "Member 2": "104" });
  const score = async (task: string, whom: string, value: string) => {
    const other = await openOtherGrade(page, "Doe, Jo, id 102 (doejo_102)", task);
    await other.getByLabel("These are for").selectOption(whom);
    await other.getByLabel(/score, of/i).fill(value);
    await other.getByRole("button", { name: "Apply" }).click();
    await see(page, ".decisions", `the score is ${value}`);
  };
  await score("a program", "102", "11");
  await score("The whole work", "The whole team", "22");
  await see(page, ".messages", "replaces these. Doe, Jo (102), a program: the score is 11");
  assert.deepEqual(await scoresOf(page, "doejo_102"), ["22", "22"]);

  await score("a program", "The whole team", "33");
  await see(page, "[role=status]", "replaces these. doejo_102: the score is 22");
  const [added] = await scoresOf(page, "doejo_102");
  assert.notEqual(added, "22");

  await score("The whole work", "102", "44");
  await score("a program", "102", "30");
  await see(page, ".messages", "for this student. Doe, Jo (102): the score is 44");
  assert.equal((await scoresOf(page, "doejo_102"))[1], added);
});

pageTest("one member's score writes no row about another member", async (page) => {
  const book = written("excused.csv", read(BOOK).replace("104,A,,,", "104,A,,EX,"));
  const rows = "submission,score,student\ndoejo_102,,102\ndoejo_102,,104\ndoejo_102,75,\n";
  await openWorkbench(page);
  await give(
    page,
    "body",
    EXPORT,
    book,
    "programs/class/rubric.toml",
    COPY,
    written("whole.csv", rows),
  );
  await see(page, ".decisions", "the score is 75");
  await page.getByLabel("Column for the grades").selectOption("HW 2 (56)");
  const before = await downloaded(page, "Save the decisions");
  const other = await openOtherGrade(page, "Doe, Jo, id 102 (doejo_102)", "a program");
  await other.getByLabel("Score, of").fill("20");
  await other.getByRole("button", { name: "Apply" }).click();
  await see(page, "form [role=alert]", "give this member a whole score instead");
  await other.getByLabel("Score, of").fill("");

  await openOtherGrade(page, "Doe, Jo, id 102 (doejo_102)");
  await decide(page, /doejo/, { "Whole score": "20" });
  const after = await downloaded(page, "Save the decisions");
  assert.equal(after.replace(/w\w{8}/, "work"), `${before}doejo_102,,,20,,102,work\n`);
  assert.match(await downloaded(page, "Download the gradebook"), /102,A,,2,[^]*104,A,,EX,/);
});

pageTest("downloading and closing ask about a score that is not applied", async (page) => {
  await openWorkbench(page);
  await give(page, "body", EXPORT, BOOK, COPY, written("one.csv", "submission,score\n103,10\n"));
  await see(page, ".decisions", "103");
  await page.getByLabel("Column for the grades").selectOption("HW 2 (56)");
  const other = await openOtherGrade(page, "Doe, Jo (doejo_102)");
  await other.getByLabel("Whole score").fill("44");
  await openOtherGrade(page, "Roe, Kim (roekim_101)");
  const questions: string[] = [];
  let downloads = 0;
  page.on("download", () => downloads++);
  page.on("dialog", (dialog) => {
    questions.push(dialog.message());
    void dialog.dismiss();
  });
  for (const what of ["gradebook", "CSV", "notes", "class page"])
    await press(page, `Download the ${what}`);
  await press(page, "Save the decisions");
  assert.equal(questions.filter((it) => it.includes("for:\nDoe, Jo (doejo_102)\n\n")).length, 5);
  assert.equal(downloads, 0);
  const [closing] = await Promise.all([
    page.waitForEvent("dialog"),
    page.close({ runBeforeUnload: true }),
  ]);
  assert.equal(closing.type(), "beforeunload");

  await openOtherGrade(page, "Doe, Jo (doejo_102)");
  await decide(page, /doejo/, {});
  assert.deepEqual(await scoresOf(page, "doejo_102"), ["44"]);
});

// Runs a source in a terminal, so that the program has a keyboard and a screen.

import { basename, dirname } from "node:path";
import { ProcessExecution, Task, tasks, TaskScope, type Uri } from "vscode";

import { languageFlags, program } from "./settings";

export async function run(source: Uri): Promise<void> {
  // A task would replace `${...}` in a name by something else, and there is no way to escape it.
  if (source.fsPath.includes("${")) {
    throw new Error('VS Code cannot run a file that has "${" in its path. Please rename it.');
  }
  // No shell reads these words, so no other character of the name has a special meaning.
  const words = ["run", ...languageFlags(), source.fsPath];
  const process = new ProcessExecution(program(), words, { cwd: dirname(source.fsPath) });
  const name = basename(source.fsPath);
  const task = new Task({ type: "loadgo" }, TaskScope.Workspace, name, "loadgo", process, []);
  task.presentationOptions = { focus: true, clear: true, showReuseMessage: false };
  await tasks.executeTask(task);
}

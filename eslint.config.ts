import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  // The tools write these files, and `editors/` has a configuration of its own.
  globalIgnores([
    "target/",
    "editors/",
    "web/generated/",
    "src/grade/report/page/script.js",
    "src/view/trace/page.js",
  ]),
  { files: ["**/*.ts"], extends: [typescript.configs.recommended] },
);

import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  // The compiler writes these, so nobody can correct them by hand.
  globalIgnores(["target/", "src/grade/report/page/script.js"]),
  { files: ["**/*.ts"], extends: [typescript.configs.recommended] },
);

import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist", "out", "examples", "test/cases", "test/idioms"] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: "error" } },
  { files: ["test/**"], languageOptions: { globals: globals.mocha } },
  {
    files: ["client/src/**/*.ts", "server/src/**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: { "@typescript-eslint/no-non-null-assertion": "error" },
  },
  {
    files: ["client/src/**/*.ts"],
    ignores: ["client/src/prompts.ts"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "MemberExpression[property.name=/^(show|create)(QuickPick|InputBox|WorkspaceFolderPick)$/]",
          message: "Ask through prompts.ts, whose prompts keep the focus over a webview.",
        },
      ],
    },
  },
);

import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "**/.venv/"] },
  js.configs.recommended,
  { files: ["frontends/*/assets/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**", "editors/**"], languageOptions: { globals: globals.node } },
];

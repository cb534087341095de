import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const base = ["algebra", "core", "program"];
const engines = [...base, "provers", "kernel", "synthesis"];
const frontEnd = [...engines, "language", "smtlib", "explorer", "jobs", "report"];

/** The folders of server/src that each one may import from, beside itself. */
const mayImport = {
  algebra: [],
  core: ["algebra"],
  program: base,
  language: base,
  provers: base,
  kernel: [...base, "provers"],
  synthesis: engines,
  smtlib: [...base, "provers"],
  explorer: [...engines, "report"],
  jobs: [...engines, "explorer"],
  report: base,
  library: frontEnd,
  lsp: [...frontEnd, "library"],
  cli: [...frontEnd, "library", "lsp"],
};
const trusted = ["kernel", ...mayImport.kernel];
const mayDoInputOutput = ["jobs", "library", "lsp", "cli"];

function layerRule([layer, allowed]) {
  const forbidden = Object.keys(mayImport).filter((other) => other !== layer && !allowed.includes(other));
  const patterns = [];
  if (forbidden.length > 0) {
    patterns.push({
      regex: `^(\\.\\./)+(${forbidden.join("|")})/`,
      message: `${layer}/ is below that layer.`,
    });
  }
  if (layer !== "kernel") {
    patterns.push({
      regex: "/kernel/theorem$",
      importNames: ["derive"],
      message: "Only the kernel makes a theorem: call one of its checks.",
    });
  }
  if (trusted.includes(layer) && layer !== "core") {
    patterns.push({ regex: "/random$", message: "The kernel and what it imports do not sample." });
  }
  if (!mayDoInputOutput.includes(layer)) {
    patterns.push({ regex: "^(node:|vscode)", message: `${layer}/ does no I/O and knows no editor.` });
  }
  return { files: [`server/src/${layer}/**`], rules: { "no-restricted-imports": ["error", { patterns }] } };
}

export default defineConfig(
  { ignores: ["dist", ".cache"] },
  js.configs.recommended,
  typescript.configs.strict,
  // Numeric kernels index typed arrays within bounds that the type checker cannot see.
  { rules: { "@typescript-eslint/no-non-null-assertion": "off", eqeqeq: "error" } },
  {
    files: ["{client/src,server/src,scripts,bench}/**/*.ts"],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-floating-promises": "error",
      "@typescript-eslint/no-misused-promises": "error",
      "max-lines": ["error", { max: 400 }],
    },
  },
  Object.entries(mayImport).map(layerRule),
  {
    files: trusted.filter((layer) => layer !== "core").map((layer) => `server/src/${layer}/**`),
    rules: {
      "no-restricted-properties": [
        "error",
        { property: "random", message: "The kernel and what it imports do not sample." },
      ],
    },
  },
  {
    files: ["server/src/**"],
    ignores: ["server/src/kernel/theorem.ts"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector:
            ":matches(Property[key.name='status'], VariableDeclarator[id.name='status']) :not(BinaryExpression) > Literal[value=/^(proved|refuted)$/], Property[key.name='status'] > Literal[value=/^(proved|refuted)$/]",
          message: "Only `settled` in kernel/theorem.ts gives this status.",
        },
        {
          selector: "TSAsExpression > TSTypeReference[typeName.name='Theorem']",
          message: "Only `derive` in kernel/theorem.ts makes a theorem.",
        },
      ],
    },
  },
);

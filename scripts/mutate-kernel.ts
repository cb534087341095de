/**
 * Mutation testing of kernel/ and program/form/: `npm run mutate [PATTERN_OF_PATHS]`. Each mutant drops a verification
 * condition or a reason to refuse, or weakens a judgement, and should make a test fail. A harmless one only makes the kernel
 * stricter or slower. All mutants are switches in one bundle, so each costs only the tests that reach it.
 */
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { build, type Plugin } from "esbuild";
import { globSync } from "tinyglobby";
import ts from "typescript";

const KERNEL = globSync(["server/src/{kernel,program/form}/**/*.ts"], { absolute: true }).filter((file) =>
  new RegExp(process.argv[2] ?? "").test(relative("server/src", file)),
);
const TESTS = globSync(
  [
    "test/kernel/*.test.ts",

    "test/{{interpolants,systems}/kernel,expectations/{recurrences,rules/{form,safety,calculus}}}.test.ts",
  ],
  { absolute: true },
);
const BUNDLE = ".cache/mutants.mjs";

const NO_CONDITION = '{ kind: "theorem", name: "", description: "" }';

const program = ts.createProgram(KERNEL, { strict: true, target: ts.ScriptTarget.ESNext, types: [] });
const checker = program.getTypeChecker();
const mutants: string[] = [];

/** The text that takes a node's place in a mutant, if the node has one. */
function replacementOf(node: ts.Node): string | undefined {
  const { parent } = node;
  if (!ts.isExpression(node) || ts.isParenthesizedExpression(node)) return undefined;
  if (!ts.findAncestor(node, ts.isFunctionLike)) return undefined;
  const typeOf = (part: ts.Node): string => checker.typeToString(checker.getTypeAtLocation(part));
  if (
    (ts.isCallExpression(node) || /^(NO_ANSWER|MISFIT)$/.test(node.getText())) &&
    !/^cited/.test(node.getText()) &&
    /^(Verification|Claim)Condition(\[\])?$/.test(typeOf(node))
  )
    return typeOf(node).endsWith("[]") ? "[]" : NO_CONDITION;
  if (isRefusing(node)) return isOperation(node, ts.SyntaxKind.BarBarToken) ? undefined : "false";
  if (ts.isCallExpression(parent) && parent.arguments.includes(node)) {
    const [callee, text] = [parent.expression.getText(), node.getText()];
    if (callee === "compare" && /^"[<>]"$/.test(text)) return `"${text[1]}="`;
    if (callee === "and" && !ts.isSpreadElement(node) && isInGoal(parent))
      return '{ kind: "truth", value: true }';
  }
  const isConjunct = isOperation(parent, ts.SyntaxKind.AmpersandAmpersandToken) && !isPartOfRefusal(parent);
  const isVerdict = isConjunct || ts.isReturnStatement(parent);
  const isCompound = isOperation(node, ts.SyntaxKind.AmpersandAmpersandToken);
  return isVerdict && !isCompound && /^(boolean|false)$/.test(typeOf(node)) ? "true" : undefined;
}

function isOperation(node: ts.Node, operator: ts.SyntaxKind): boolean {
  return ts.isBinaryExpression(node) && node.operatorToken.kind === operator;
}

const REFUSAL = /^(return )?(undefined|false|\[?(refus|noValue|noClosedForm|NO_|NOT_|MISFIT)|throw new No)/;

/** Whether the node, if true, is enough for an `if` or a `?` to refuse. */
function isRefusing(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isIfStatement(parent)) return REFUSAL.test(parent.thenStatement.getText());
  if (ts.isConditionalExpression(parent))
    return parent.condition === node && REFUSAL.test(parent.whenTrue.getText());
  const passesUp = ts.isParenthesizedExpression(parent) || isOperation(parent, ts.SyntaxKind.BarBarToken);
  return passesUp && isRefusing(parent);
}

/** To drop a conjunct of such a node only refuses more. */
function isPartOfRefusal(node: ts.Node): boolean {
  const { parent } = node;
  return (
    isRefusing(node) ||
    (isOperation(parent, ts.SyntaxKind.AmpersandAmpersandToken) && isPartOfRefusal(parent))
  );
}

function isInGoal(node: ts.Node): boolean {
  const holder = ts.findAncestor(
    node,
    (own) => ts.isVariableDeclaration(own) || ts.isPropertyAssignment(own),
  );
  return holder?.getChildAt(0).getText() === "goal";
}

function withSwitches(node: ts.Node, source: ts.SourceFile): string {
  let [text, end] = ["", node.getStart()];
  node.forEachChild((child) => {
    text += source.text.slice(end, child.getStart()) + withSwitches(child, source);
    end = child.end;
  });
  text += source.text.slice(end, node.end);
  const replacement = node === source ? undefined : replacementOf(node);
  if (!replacement) return text;
  const { line } = source.getLineAndCharacterOfPosition(node.getStart());
  const sketch = node.getText().replace(/\s+/g, " ").slice(0, 70);
  mutants.push(
    `${relative("server/src", source.fileName)}:${line + 1} ${sketch} -> ${replacement.slice(0, 8)}`,
  );
  return `(isMutant(${mutants.length - 1}) ? ${replacement} : ${text})`;
}

const mutated = new Map(
  KERNEL.map((file) => [file, withSwitches(program.getSourceFile(file)!, program.getSourceFile(file)!)]),
);

const switches: Plugin = {
  name: "switches",
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: mutated.get(path) ?? readFileSync(path),
      loader: "ts",
    })),
};

void build({
  stdin: {
    contents: `import { hunt } from "vitest"; ${TESTS.map((file) => `import ${JSON.stringify(file)};`).join("")}
      hunt(${JSON.stringify(mutants)});`,
    resolveDir: ".",
  },
  alias: { vitest: resolve("test/support/mutant-runner.ts") },
  packages: "external",
  format: "esm",
  plugins: [switches],
  bundle: true,
  platform: "node",
  outfile: BUNDLE,
}).then(() => {
  process.exitCode = spawnSync(process.execPath, [BUNDLE], { stdio: "inherit" }).status ?? 1;
});

import type { SignatureHelp } from "vscode-languageserver";
import { signatureOf, signatureText, type Signature } from "../../language/semantics/builtins";
import type { Definition } from "../../language/semantics/names";
import { OpenParenthesis } from "../../language/syntax/tokens";
import type { Document } from "../documents";
import { cursorAt, isInComment } from "./cursor";

/** For the innermost call around the cursor. */
export function signatureHelp(
  { analysis: { source, environment } }: Document,
  offset: number,
): SignatureHelp | undefined {
  if (isInComment(source, offset)) return undefined;
  const { before, open } = cursorAt(source, offset);
  for (const { index, commas } of open.toReversed()) {
    const name = before[index - 1]?.image ?? "";
    const signature =
      before[index]!.tokenType === OpenParenthesis &&
      (ownSignature(environment.names.scope.get(name)) ?? signatureOf(name));
    if (!signature) continue;
    const label = signatureText(name, signature);
    let end = name.length - 1;
    const parameters = signature.parameters.map((parameter) => {
      const start = end + 2;
      end = start + parameter.length;
      return { label: [start, end] as [number, number] };
    });
    const activeParameter = signature.isVariadic ? Math.min(commas, parameters.length - 1) : commas;
    return {
      signatures: [{ label, parameters, documentation: signature.description }],
      activeSignature: 0,
      activeParameter,
    };
  }
  return undefined;
}

function ownSignature(definition: Definition | undefined): Signature | undefined {
  const node = definition?.node;
  if (node?.kind === "proc")
    return {
      parameters: node.parameters.map(({ name, type }) => `${name.text}: ${type.text}`),
      description: "",
    };
  const parameters = node?.kind === "let" ? node.parameters : undefined;
  return parameters && { parameters: parameters.map(({ text }) => text), description: "" };
}

import type { SignatureHelp } from "vscode-languageserver";
import { signatureOf, signatureText } from "../../language/semantics/builtins";
import { OpenParenthesis } from "../../language/syntax/tokens";
import type { Document } from "../documents";
import { cursorAt, isInComment } from "./cursor";

/** For the innermost call around the cursor. */
export function signatureHelp({ analysis: { source } }: Document, offset: number): SignatureHelp | undefined {
  if (isInComment(source, offset)) return undefined;
  const { before, open } = cursorAt(source, offset);
  for (const { index, commas } of open.toReversed()) {
    const name = before[index - 1]?.image ?? "";
    const signature = before[index]!.tokenType === OpenParenthesis && signatureOf(name);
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

import { expect, it } from "vitest";
import { EditorSession } from "../support/editor-session";

it("serves each language feature from the real server", async () => {
  const session = await EditorSession.start();
  try {
    const file = session.open("var count: nat;\nwhile (count>0) {\n  count := max(cont, 1);\n}\n");
    const ask = (feature, part = "count>", more = {}) => {
      const range = file.rangeOf(part);
      return file.request(`textDocument/${feature}`, { position: range.start, range, ...more });
    };
    const diagnostics = await file.diagnostics();

    expect((await ask("completion", "cont"))[0].label).toBe("count");
    // This client has asked neither for offsets in labels nor for a tree of symbols.
    expect(await ask("signatureHelp", "1)")).toMatchObject({
      activeParameter: 1,
      signatures: [{ parameters: expect.arrayContaining([{ label: expect.any(String) }]) }],
    });
    expect((await ask("definition")).range).toEqual(file.rangeOf("count"));
    expect(await ask("references", "count>", { context: { includeDeclaration: true } })).toHaveLength(3);
    expect(await ask("documentHighlight")).toHaveLength(3);
    expect(await file.hover("count>")).toContain("The loop changes it.");
    expect(Object.values((await ask("rename", "count>", { newName: "n" })).changes)[0]).toHaveLength(3);
    await expect(ask("rename", "count>", { newName: "if" })).rejects.toThrow("is not a name");
    expect(await ask("documentSymbol")).toMatchObject([
      { name: "count", location: { uri: file.text.uri } },
      { name: "while (count>0)" },
    ]);
    expect(await ask("foldingRange")).toEqual([{ startLine: 1, endLine: 2 }]);
    expect((await ask("semanticTokens/full")).data).toHaveLength(25);
    expect((await ask("formatting"))[0].newText).toContain("while (count > 0)");
    expect((await ask("codeAction", "cont", { context: { diagnostics } }))[0]).toMatchObject({
      title: "Change to count",
      diagnostics,
    });
  } finally {
    await session.stop();
  }
});

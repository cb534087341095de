import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { EditorSession, LONG_JOB } from "../support/editor-session";

async function startLongJob(session) {
  const file = session.open(LONG_JOB, "pint");
  await file.click(/Run/);
  // Only a job that has reached its worker says what it is doing.
  await file.lens(/Running: /);
  return file;
}

function expectNothingLeft({ server }) {
  expect(() => process.kill(-server.pid, 0)).toThrow("ESRCH");
}

test("a killed worker costs one job, and the next one runs", async () => {
  const session = await EditorSession.start({ nodeArguments: ["--require", "./test/lsp/kill-workers.cjs"] });
  const file = await startLongJob(session);
  session.server.kill("SIGUSR2");
  await file.lens(/unknown: Pinvar crashed/);

  const next = session.open(readFileSync("examples/interpolants/scenario.pint", "utf8"), "pint");
  await next.click(/Run/);
  expect((await next.lens(/pac|unknown/)).title).toContain("pac: ");
  await session.stop();
  expectNothingLeft(session);
});

test("a connection that closes in mid-job ends the server", async () => {
  const session = await EditorSession.start();
  await startLongJob(session);
  session.connection.dispose();
  session.server.stdin.end();
  await session.exited;
  expectNothingLeft(session);
});

test("a shutdown in mid-job ends the server with status 0", async () => {
  const session = await EditorSession.start();
  await startLongJob(session);
  await session.stop();
  expect(await session.exited).toEqual([0, null]);
  expectNothingLeft(session);
});

test("an unknown command is refused, and so is every request after a shutdown", async () => {
  const session = await EditorSession.start();
  const file = session.open(LONG_JOB, "pint");
  const command = { ...(await file.lens(/Run/)), command: "other.command" };
  await expect(session.connection.sendRequest("workspace/executeCommand", command)).rejects.toThrow(
    "no command",
  );
  expect(await file.lenses()).toMatchObject([{ title: "▶ Run" }]);
  await session.connection.sendRequest("shutdown");
  await expect(file.lenses()).rejects.toMatchObject({ code: -32600 });
  await session.connection.sendNotification("exit");
  expect(await session.exited).toEqual([0, null]);
});

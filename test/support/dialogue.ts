import { spawn } from "node:child_process";
import { resolve } from "node:path";
import { createInterface } from "node:readline";

/** A solver at the other end of a pipe; by default the built `pinvar smt -`. */
export class Dialogue {
  private readonly child;
  private readonly lines;

  constructor(command = process.execPath, flags = [resolve("dist/cli.js"), "smt", "-"]) {
    this.child = spawn(command, flags, { stdio: ["pipe", "pipe", "ignore"] });
    this.child.stdin.on("error", () => this.close());
    this.lines = createInterface(this.child.stdout)[Symbol.asyncIterator]();
  }

  /** Sends commands, and waits for so many lines. A solver that has died gives `undefined` for each. */
  async ask(commands: string, answers: number): Promise<string[]> {
    this.child.stdin.write(`${commands}\n`);
    const lines: string[] = [];
    while (lines.length < answers) lines.push((await this.lines.next()).value as string);
    return lines;
  }

  close(): void {
    this.child.kill();
  }
}

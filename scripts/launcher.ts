/**
 * Stands in dist/ in the place of a bundle, and runs that bundle from the bytecode that the build made of it.
 * Any Node but the one that built it compiles the bundle as usual.
 */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isMainThread } from "node:worker_threads";
import { startEarlyWorker } from "../server/src/jobs/start-worker";
import { bytecodeFile, compileBundle } from "./bytecode";

declare const BUNDLE: { readonly file: string; readonly digest: string };

if (isMainThread && process.argv[2] === "check") startEarlyWorker();

const bytecode = join(__dirname, bytecodeFile(BUNDLE.digest));
const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
compileBundle(join(__dirname, BUNDLE.file), cachedData).runInThisContext()(require, __filename, __dirname);

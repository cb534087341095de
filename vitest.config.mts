import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";
import { nativeModules } from "./test/support/native-modules.mjs";

/** These take longest, so they start first, and no core is left waiting for them. */
const LONGEST = /corpus|differential|docs/;

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).sort((a, b) => +LONGEST.test(b.moduleId) - +LONGEST.test(a.moduleId));
  }
}

export default defineConfig({
  plugins: [nativeModules],
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/editor/**", "test/external/**"],
    setupFiles: ["test/setup.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    isolate: false,
    // By default one core is left free, which on a machine with two is half of it.
    maxWorkers: "100%",
    sequence: { sequencer: LongestFirst },
  },
});

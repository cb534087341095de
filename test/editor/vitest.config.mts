import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/editor/*.test.ts"],
    testTimeout: 600_000,
    hookTimeout: 600_000,
    bail: 1,
    fileParallelism: false,
  },
});

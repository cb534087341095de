import { defineConfig } from "vitest/config";

// These tests need z3, git and an npm registry.
export default defineConfig({
  test: { include: ["test/external/*.test.ts"], testTimeout: 900_000, fileParallelism: false },
});

import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/browser.ts";

// The limits are only there to end a test that hangs. None is about speed.
export default defineConfig({
  testDir: "tests",
  testIgnore: ["others/**", "package/**"],
  workers: 1,
  forbidOnly: true,
  timeout: 240_000,
  expect: { timeout: 60_000 },
  reporter: "list",
  use: { launchOptions, viewport: { width: 1280, height: 860 }, reducedMotion: "reduce" },
});

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { environment, readBotSettings } from "../../src/server/settings.js";
import { scratchFolder } from "../support/bot.js";

/** Goes to an empty folder, with only these settings, until the test ends. */
function startWith(settings) {
  const [folder, env] = [process.cwd(), process.env];
  process.chdir(scratchFolder());
  process.env = { ...settings };
  onTestFinished(() => {
    process.chdir(folder);
    process.env = env;
  });
}

it.each(["utf8", "utf16le"])(
  "reads .env as editors save it in %s, under the process's settings",
  (encoding) => {
    startWith({ SET: "outside" });
    const lines = [
      '\uFEFFA="a # b"',
      "  ",
      "  # A=no",
      "stray words",
      "export B='b'",
      "C=",
      "D = d # why",
      "SET=x",
    ];
    writeFileSync(".env", `${lines.join("\r\n")}\r\n# the end`, encoding);
    expect(environment()).toStrictEqual({ A: "a # b", B: "b", C: undefined, D: "d", SET: "outside" });
    expect(process.env.B).toBe("b");
  },
);

it("passes over a .env that is a folder", () => {
  startWith({ A: "a" });
  mkdirSync(".env");
  expect(environment()).toEqual({ A: "a" });
});

it("takes a value whose quotes `docker --env-file` has kept", async () => {
  startWith({ SIGWATCH_SYNC_CRON: '"*/5 * * * *"', SIGWATCH_MIRROR: "''", DATABASE_URL: "'file:a.db'" });
  expect(await readBotSettings(environment())).toMatchObject({
    syncCron: "*/5 * * * *",
    mirror: undefined,
    databaseUrl: "file:a.db",
  });
});

it("has no quotes in .env.example", () => {
  expect(readFileSync(join(import.meta.dirname, "../../.env.example"), "utf8")).not.toMatch(/=["']/);
});

import { readFileSync } from "node:fs";
import { App } from "@slack/bolt";
import { expect, it, onTestFinished, vi } from "vitest";
import { parse } from "yaml";
import { LOOK_UP_SHORTCUT, SLASH_COMMAND } from "../../../src/adapters/slack/listeners/commands.js";
import { NEEDED_SCOPES, OPTIONAL_SCOPES } from "../../../src/adapters/slack/scopes.js";
import { manifest } from "../../support/slack/index.js";
import { running } from "./harness.js";

const read = (path: string) => readFileSync(new URL(`../../../${path}`, import.meta.url), "utf8");
const all = Object.keys({ ...NEEDED_SCOPES, ...OPTIONAL_SCOPES });
const needed = [...Object.keys(NEEDED_SCOPES), "mpim:read", "files:write"];

it("asks for the scopes that doctor checks, with history as a commented option, and documents each", () => {
  expect(manifest.oauth_config.scopes.bot).toEqual(needed);
  expect(parse(read("manifest.yml").replaceAll("# - ", "- ")).oauth_config.scopes.bot).toEqual(all);
  for (const scope of all) expect(read("docs/slack.md")).toContain(`\`${scope}\``);
});

it("asks for no scope that goes unused", async () => {
  const { slack } = await running();
  await slack.command("subscribe node daily");
  slack.channel("CGROUP", { isGroupMessage: true });
  await slack.command("subscribe node", { channel: "CGROUP" });
  await slack.mention("help");
  await slack.dm("check 1.25", { files: [slack.upload("pod.yaml", "apiVersion: v1\nkind: Pod\n")] });
  for (const command of ["cluster prod 1.24.3", "plan 1.25", "plan csv"]) await slack.command(command);
  await slack.openHome();
  expect([...slack.scopesUsed].sort()).toEqual(needed.toSorted());
  expect(slack.calls.filter(({ error }) => error)).toEqual([]);
});

it("subscribes to exactly the events that the code listens to", async () => {
  const event = vi.spyOn(App.prototype, "event");
  onTestFinished(() => event.mockRestore());
  await running();
  const subscribed = manifest.settings.event_subscriptions.bot_events.map((name) => name.split(".")[0]);
  expect(event.mock.calls.map(([name]) => name).sort()).toEqual(subscribed);
});

it("declares the command, the shortcut and the tabs that the code serves", () => {
  expect(manifest.features).toMatchObject({
    slash_commands: [{ command: SLASH_COMMAND, should_escape: true }],
    shortcuts: [{ type: "message", callback_id: LOOK_UP_SHORTCUT }],
    app_home: { home_tab_enabled: true, messages_tab_enabled: true, messages_tab_read_only_enabled: false },
  });
  expect(manifest.settings.interactivity.is_enabled).toBe(true);
});

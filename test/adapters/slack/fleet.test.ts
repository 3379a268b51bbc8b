import { expect, it } from "vitest";
import { manifestFile, oldJob } from "../../support/fleet.js";
import { running } from "./harness.js";

it("shares with a channel that is picked or typed, and uploads the findings where it was asked", async () => {
  const { slack, bot } = await running();
  slack.channel("C0PAY", { name: "payments" });
  slack.channel("C0SEARCH", { name: "search" });
  slack.channel("C0CLOSED", { name: "closed", botIsMember: false });
  await slack.command("cluster prod 1.24.3");
  const manifests = await manifestFile([oldJob("payments/settlé"), oldJob("search/reindex")]).read();
  await slack.mention("cluster prod uses", { files: [slack.upload("all.json", String(manifests))] });

  expect((await slack.command("share prod payments with #C0PAY")).reply.markup).toContain(
    "<#C0PAY> now sees",
  );
  expect((await slack.command("share prod search with #Search")).reply.markup).toContain(
    "<#C0SEARCH> now sees",
  );
  expect((await slack.command("share prod search with #C0CLOSED")).text).toContain("/invite @sigwatch");
  await slack.command("plan 1.25");
  await bot.plan();
  await bot.deliver();
  bot.time.now += 1_000;
  await bot.deliver();
  expect(slack.messages("C0PAY").map(({ text }) => /shared|1 blocker/.exec(text)[0])).toEqual([
    "shared",
    "1 blocker",
  ]);

  const { reply } = await slack.command("plan", { channel: "C0PAY" });
  expect((await slack.click(reply, "Upload as CSV")).text).toContain("1 open, 0 fixed");
  const { thread } = await slack.mention("plan csv");
  const [teams, whole] = slack.uploads.values();
  expect(teams).toMatchObject({ channel: "C0PAY", content: expect.stringContaining('"settlé"') });
  expect(teams.content).not.toContain("search");
  expect(whole).toMatchObject({ thread, content: expect.stringContaining('"#search"') });

  slack.scopes.delete("files:write");
  expect((await slack.command("plan csv")).text).toContain("add the scope files:write");
});

import { describe, expect, it } from "vitest";
import { renderText } from "../../../src/adapters/terminal/render.js";
import { regressionIn } from "../../../src/derive/english/regression.js";
import { DAY, MINUTE, scratchFolder, testBot } from "../../support/bot.js";
import { Upstream } from "../../support/upstream.js";

async function setUp(options = {}) {
  const upstream = new Upstream(scratchFolder());
  return { upstream, bot: await testBot({ mirror: upstream.folder, ...options }) };
}

const staticPod = (program, ...flags) => `\`\`\`
apiVersion: v1
kind: Pod
metadata: {name: ${program}-cp-1, namespace: kube-system}
spec:
  containers:
    - {name: main, image: registry.k8s.io/${program}:v1.42.0, command: [${program}, ${flags.join(", ")}]}
\`\`\``;

const removal = (pr, flag) => ({ pr, text: `kube-apiserver: removed the \`${flag}\` flag.`, sigs: ["Auth"] });
const many = Array.from({ length: 30 }, (_, number) => removal(100 + number, `--unused-${number}`));
const visible = ({ reply }) => renderText({ ...reply, thread: [] }).replace(/^ *https?:\S+$/gm, "");
const byChannel = (posts) => Object.fromEntries(posts.map((post) => [post.channel, post]));

describe("a release day", () => {
  it("names who uses a field that no table has marked yet", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("cluster prod 1.42.0");
    await bot.say(
      "cluster prod uses\napiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {externalName: db.test}",
    );
    await bot.say("subscribe deprecations mine");
    upstream.release("1.43.0", [{ pr: 7, text: "The Service `spec.externalName` field is deprecated." }]);
    expect((await bot.tick()).map(({ text }) => text).join()).toMatch(/prod: Service `web`.*externalName/s);
  });

  it("opens with what is used here, for a flag that only today's note knows, and tells no other channel", async () => {
    const { upstream, bot } = await setUp();
    for (const channel of ["uses", "namesake", "plain"]) {
      await bot.say("cluster prod 1.42.0", channel);
      await bot.say("subscribe deprecations", channel);
    }
    await bot.say(`cluster prod uses ${staticPod("kube-apiserver", "--quiet-tokens=hunter2")}`, "uses");
    await bot.say(`cluster prod uses ${staticPod("kube-scheduler", "--quiet-tokens=1")}`, "namesake");
    upstream.release("1.43.0", [...many, removal(1, "--quiet-tokens")]);
    const posts = await bot.tick();
    const { uses, namesake, plain } = byChannel(posts);

    expect(posts).toHaveLength(3);
    expect(visible(uses)).toMatch(
      /^.*1 thing used here.*\n+• prod: Pod `kube-system\/kube-apiserver-cp-1`.*--quiet-tokens.*removed in 1.43/,
    );
    expect(visible(uses)).not.toContain("--unused");
    expect(uses.text).toContain("--unused-29");
    expect(uses.text).not.toContain("hunter2");
    expect(visible(namesake)).toContain(
      "No deprecation or removal here names what is known to be used on prod",
    );
    expect(plain.text + namesake.text).not.toContain("cp-1");
    expect(await bot.tick(DAY)).toEqual([]);
    expect(await bot.say("deprecations 1.43 mine", "uses")).toMatch(/^(?!.*--unused).*--quiet-tokens/s);
  });

  it("keeps the lead within 2,000 characters, however much is used", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("cluster prod 1.42.0");
    await bot.say(
      `cluster prod uses ${staticPod("kube-apiserver", ...many.map((_, number) => `--unused-${number}=true`))}`,
    );
    await bot.say("subscribe deprecations");
    await bot.say("subscribe deprecations", "plain");
    upstream.release(
      "1.43.0",
      many.map((note) => ({
        ...note,
        text: note.text.replace(" flag.", ` flag${", and so on".repeat(40)}.`),
      })),
    );
    const posts = await bot.tick();
    expect(posts.map((post) => visible(post).length <= 2_000)).toEqual([true, true]);
    expect(byChannel(posts).C1.text.match(/prod: Pod/g)).toHaveLength(30);
  });
});

describe("subscribe deprecations mine", () => {
  it("sends only what is used, and leaves the rest new to the digest", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("cluster prod 1.42.0");
    await bot.say(`cluster prod uses ${staticPod("kube-apiserver", "--quiet-tokens")}`);
    expect(await bot.say("subscribe deprecations mine")).toContain("only what this channel's clusters use");
    upstream.release("1.42.1", [removal(2, "--other")]);
    expect(await bot.tick()).toEqual([]);

    await bot.say("subscribe auth");
    upstream.release("1.43.0", [removal(1, "--quiet-tokens"), removal(3, "--third")]);
    const [alert, digest] = await bot.tick();
    expect(alert.text).toMatch(/^(?!.*--third).*--quiet-tokens/s);
    expect(digest.text).toMatch(/--third.*Already reported here.*--quiet-tokens/s);
  });

  it("says when there is no inventory to match, at once and once on the day", async () => {
    const { upstream, bot } = await setUp();
    expect(await bot.say("subscribe deprecations mine")).toContain("No cluster here has an inventory");
    upstream.release("1.43.0", many);
    expect((await bot.tick()).map(({ text }) => text)).toEqual([
      expect.stringContaining("No cluster here has an inventory"),
    ]);
    upstream.release("1.43.1", [{ pr: 5, text: "Volumes detach in time." }]);
    expect(await bot.tick()).toEqual([]);
  });

  it("is for deprecations alone", async () => {
    const { bot } = await setUp();
    expect(await bot.say("subscribe node mine")).toContain("Nothing was stored");
  });
});

describe("a patch day", () => {
  const fixes = [
    { pr: 1, text: "Fixed a 1.42 regression that made pods restart.", sigs: ["Node"] },
    { pr: 2, text: "Fixed a regression in 1.42.2 that lost events.", sigs: ["Node"] },
    { pr: 3, text: "Fixed a typing error.", sigs: ["Node"] },
  ];

  it("says once whether to take the patch, by what the cluster's own version has", async () => {
    const { upstream, bot } = await setUp({ digestWaitMinutes: 120 });
    await bot.say("cluster old 1.42.1, new 1.42.2, other 1.41.0");
    await bot.say("subscribe security, node");
    upstream.release("1.42.3", fixes);
    upstream.advise("CVE-2031-2222", "A leak\n### Fixed Versions\n- kubelet v1.42.3");
    const [advice, ...others] = await bot.tick();
    expect(others).toEqual([]);
    expect(advice.text).toContain(
      "old (1.42.1): upgrade to 1.42.3. It fixes 1 CVE (CVE-2031-2222) and 1 regression",
    );
    expect(advice.text).toContain(
      "new (1.42.2): upgrade to 1.42.3. It fixes 1 CVE (CVE-2031-2222) and 2 regressions",
    );
    const [digest] = await bot.tick(121 * MINUTE);
    expect(digest.text).not.toContain("upgrade to 1.42.3");

    upstream.release("1.42.4", [{ pr: 4, text: "Fixed another typing error.", sigs: ["Storage"] }]);
    expect([...(await bot.tick()), ...(await bot.tick(DAY))]).toEqual([]);
  });

  it("puts the advice at the top of a digest", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("cluster prod 1.42.2");
    await bot.say("subscribe node");
    upstream.release("1.42.3", fixes);
    expect((await bot.tick()).map(({ text }) => text)).toEqual([
      expect.stringMatching(/^prod \(1.42.2\): upgrade to.*typing error/s),
    ]);
  });

  it("alerts on regressions of the minors that a channel runs or names", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("cluster prod 1.42.1", "runs");
    await bot.say("cluster prod 1.41.0", "older");
    for (const channel of ["runs", "older"]) await bot.say("subscribe regressions", channel);
    expect(await bot.say("subscribe regressions", "none")).toContain("has no cluster yet");
    await bot.say("subscribe regressions 1.42", "names");
    expect(await bot.say("subscribe node regressions", "digest")).toContain("SIG Node digests");
    upstream.release("1.42.3", fixes);
    const posts = byChannel(await bot.tick());
    expect(Object.keys(posts).sort()).toEqual(["names", "runs"]);
    expect(posts.runs.text).toMatch(/^(?!.*(?:lost events|typing)).*pods restart/s);
    expect(posts.names.text).toMatch(/2 regression fixes in Kubernetes 1.42.3/);
    expect(await bot.say("unsubscribe regressions", "runs")).toContain(
      "Unsubscribed from Kubernetes regression fixes",
    );
  });
});

it.each([
  ["Fixed a `v1.28` regression in patches.", { since: "1.28" }],
  ["Scheduler: fixes a 1.27+ scheduling regression.", { since: "1.27" }],
  ["Resolves a regression introduced in 1.29.5 that drops packets.", { since: "1.29.5" }],
  ["Fixed a regression in the proxy introduced in version `1.26.0+`.", { since: "1.26.0" }],
  ["Fixed a performance regression.", { since: undefined }],
  ["Added a limit, to prevent regressions.", undefined],
])("reads %s", (text, regression) => {
  expect(regressionIn(text)).toEqual(regression);
});

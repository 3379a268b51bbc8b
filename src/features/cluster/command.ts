import { DateTime } from "luxon";
import { groupBy } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import type { Catalog } from "../../model/catalog.js";
import { CLUSTER_PROJECT, type Cluster } from "../../model/cluster.js";
import { compareMinors, nextMinor } from "../../model/minors.js";
import { compareVersions, minorOf, readVersion } from "../../model/versions.js";
import { aside, bold, counted, list, paragraph, type Reply, rich, say, sentence } from "../../reply/reply.js";
import { clustersIn, deleteClusters, saveCluster } from "../../store/clusters.js";
import { subscriptionsIn } from "../../store/subscriptions.js";
import type { Asker } from "../chat.js";
import { type Context, catalogFor, projectNamed } from "../context.js";
import { daysUntil, endOfLifeOfCluster } from "../support/support.js";

const MOST_CLUSTERS = 200;
const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.:/@-]{0,99}$/u;
/** `cluster autoscaler 1.30` and `cluster upgrade 1.29` are questions. */
const TOPICS = new Set([
  "autoscaler",
  "autoscaling",
  "lifecycle",
  "upgrade",
  "upgrades",
  "version",
  "on",
  "in",
  "to",
]);
const FILLER = new Set(["cluster", "add", "set", "is", "runs", "and", "eol", "until"]);
const USAGE =
  "Say what runs here with `cluster prod 1.29.4`, several with commas or on lines of their own, and a vendor's own date with `eol 2027-03-23`.";

const wordsOf = (text: string) => text.toLowerCase().match(/[^\s=|`"'“”‘’•]+/g) ?? [];

/** `prod 1.29.4 [eol 2027-03-23]`, any number of times; undefined if the text is anything else. */
function readClusters(text: string): Cluster[] | undefined {
  const words = wordsOf(text.replace(/[,;]|:(?=\s)|\bend[- ]of[- ]life\b|^\s*[-*]\s/gim, " ")).filter(
    (word) => !FILLER.has(word),
  );
  const clusters: Cluster[] = [];
  while (words.length > 0) {
    const [name = "", typed = ""] = words.splice(0, 2);
    const version = readVersion(typed);
    if (!version || !NAME.test(name) || TOPICS.has(name) || readVersion(name)) return undefined;
    const date =
      /^\d+[-/.]\d+[-/.]\d+$/.test(words[0] ?? "") && !readVersion(words[1] ?? "")
        ? words.shift()
        : undefined;
    if (date && !DateTime.fromFormat(date, "yyyy-MM-dd").isValid) {
      throw new InputError(
        `\`${date}\` is no date. Write it year first, as in \`eol 2027-03-23\`. Nothing was stored.`,
      );
    }
    clusters.push({ name, version, endOfLife: date });
  }
  return clusters;
}

export async function clusterCommand(
  context: Context,
  asker: Asker,
  words: string,
): Promise<Reply | undefined> {
  const project = projectNamed(context.projects, CLUSTER_PROJECT);
  if (!project) return undefined;
  const catalog = await catalogFor(context, project);
  const [first = "list", ...rest] = wordsOf(words.replaceAll(",", " "));
  if (first === "list" && rest.length === 0) return listClusters(context, asker, catalog);
  if (["forget", "remove", "delete"].includes(first) && rest.length > 0)
    return forget(context, asker, rest, first === "forget");

  const clusters = readClusters(words);
  if (clusters) return remember(context, asker, catalog, clusters);
  // A list with one slip in it is no question.
  const entries = words.split(/[,;\n]/).filter((entry) => entry.trim());
  const slips = entries.filter((entry) => !readClusters(entry));
  if (slips.length === entries.length && !/^\S+\s+v?1\.\d\S*\s+(?:eol|until)\s/i.test(words))
    return undefined;
  throw new InputError(
    `I cannot read \`${slips[0]?.trim().slice(0, 80)}\` as a name and a version. Nothing was stored. ${USAGE}`,
  );
}

async function remember(
  context: Context,
  asker: Asker,
  catalog: Catalog,
  clusters: Cluster[],
): Promise<Reply> {
  const [newest = ""] = catalog.releases.keys();
  const stranger = clusters.find(
    ({ version }) => !version.startsWith("1.") || compareMinors(version, nextMinor(newest)) > 0,
  );
  if (stranger)
    throw new InputError(
      `${stranger.version} is no ${catalog.project.title} version that I know; the newest is ${newest}. Nothing was stored.`,
    );

  const { workspace, channel } = asker.place;
  await context.store.exclusively(async (db) => {
    const known = new Map(
      (await clustersIn(db, workspace, [channel])).map((cluster) => [cluster.name, cluster]),
    );
    if (new Set([...known.keys(), ...clusters.map(({ name }) => name)]).size > MOST_CLUSTERS) {
      throw new InputError(
        `A channel can have ${MOST_CLUSTERS} clusters. Drop some with \`cluster forget NAME\`. Nothing was stored.`,
      );
    }
    for (const cluster of clusters) {
      const old = known.get(cluster.name);
      // A vendor's date belongs to a minor, so it outlives a patch but not an upgrade.
      const keptDate = old && minorOf(old.version) === minorOf(cluster.version) ? old.endOfLife : undefined;
      await saveCluster(db, workspace, {
        ...cluster,
        endOfLife: cluster.endOfLife ?? keptDate,
        channel,
        createdBy: asker.user,
      });
    }
  });
  const reply = await listClusters(context, asker, catalog);
  const obstacle = await asker.obstacle?.();
  if (obstacle) reply.blocks.push(paragraph(bold("Reminders cannot reach you yet. "), sentence(obstacle)));
  return reply;
}

async function forget(
  context: Context,
  { place }: Asker,
  names: string[],
  isSurelyCommand: boolean,
): Promise<Reply | undefined> {
  const known = (await clustersIn(context.store.db, place.workspace, [place.channel])).map(
    ({ name }) => name,
  );
  const wanted = names.join() === "all" ? known : names.filter((name) => name !== "and");
  const unknown = wanted.find((name) => !known.includes(name));
  if (unknown === undefined && wanted.length > 0) {
    await context.store.exclusively((db) => deleteClusters(db, place.workspace, place.channel, wanted));
    return say(`Forgot ${wanted.join(", ")}.`);
  }
  if (!isSurelyCommand && names.length > 1) return undefined;
  throw new InputError(
    known.length === 0
      ? "There are no clusters here."
      : `There is no cluster \`${unknown?.slice(0, 100)}\` here, so nothing was forgotten. \`clusters\` lists them.`,
  );
}

async function listClusters({ store, clock }: Context, { place }: Asker, catalog: Catalog): Promise<Reply> {
  const clusters = await clustersIn(store.db, place.workspace, [place.channel]);
  if (clusters.length === 0) return say(`There are no clusters here. ${USAGE}`);
  const now = clock();
  const support = (cluster: Cluster) => {
    const date = endOfLifeOfCluster(catalog, cluster);
    if (!date) return "end of life unknown";
    return `${daysUntil(date, now) < 0 ? "past its end of life since" : "end of life on"} ${date}${cluster.endOfLife ? ", as you gave it" : ""}`;
  };
  const groups = groupBy(
    clusters.sort((a, b) => compareVersions(a.version, b.version)),
    (cluster) => `${cluster.version}, ${support(cluster)}`,
  );
  const hasAlerts = (await subscriptionsIn(store.db, place.workspace, place.channel)).some(
    ({ topic }) => topic !== "digest",
  );
  const summary = `${counted(clusters.length, "cluster")} here`;
  return {
    summary,
    blocks: [
      paragraph(bold(`${summary}:`)),
      list(
        [...groups].map(([state, group]) =>
          rich(bold(group.map(({ name }) => name).join(", ")), `: ${state}`),
        ),
      ),
      aside(
        "Reminders come 90, 30 and 7 days before end of life. ",
        sentence(
          hasAlerts
            ? "Alerts here name the clusters that they affect."
            : "For alerts that name these clusters, `subscribe deprecations, security`.",
        ),
      ),
    ],
  };
}

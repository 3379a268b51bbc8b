import { addonCves } from "../../assessment/addons/cves.js";
import { type Cluster, clusterProject } from "../../model/cluster.js";
import { minorOf } from "../../model/versions.js";
import { footnote, list, paragraph, rich, say, sentence } from "../../reply/reply.js";
import { clustersIn } from "../../store/clusters.js";
import { inventoryOf } from "../../store/inventories.js";
import { catalogFor } from "../context.js";
import type { Answerer, Asked, Command, Feature, Lead } from "../feature.js";
import { fitLead } from "./fit.js";
import { addonListing } from "./listing.js";
import { answerNodes } from "./nodes.js";
import { type Releases, releasesAskedAbout } from "./releases.js";
import { endOfLifeLead, exposureLead, openCvesLead, runningLead } from "./upkeep.js";

const MOST_CLUSTERS = 20;

type LeadOf = (asked: Asked, name: string, releases: Releases) => Lead | undefined;

const aboutNamed =
  (leadOf: LeadOf): Answerer =>
  async (asked) => {
    const name = asked.question.addon?.name;
    return name ? leadOf(asked, name, await releasesAskedAbout(asked, name)) : undefined;
  };

/** A CVE's id tells the add-on, so the question need not. */
const answerCves: Answerer = async (asked) => {
  const [id] = asked.question.cves;
  if (!id) return aboutNamed(openCvesLead)(asked);
  const name = addonCves(asked.catalog).get(id)?.addon;
  return name ? exposureLead(asked, name, await releasesAskedAbout(asked, name)) : undefined;
};

/** "What add-ons do we run?" With several clusters, a line for each. */
const answerListing: Answerer = async ({ question, catalog, clusters, channel, now }) => {
  if (!channel) return undefined;
  const typed = question.versions.at(-1)?.version;
  const listingOf = async (cluster: Cluster) => {
    const inventory = await inventoryOf(channel.store.db, { ...channel.place, cluster: cluster.name });
    return addonListing(catalog, cluster, inventory, now, typed && minorOf(typed));
  };
  const [first, second] = question.cluster ? [question.cluster] : clusters;
  if (!first)
    return {
      blocks: [
        paragraph(
          sentence("That is not known: this channel has no clusters. Name one, as in `cluster prod 1.31.2`."),
        ),
      ],
      isComplete: true,
    };
  if (!second) return { ...(await listingOf(first)), isComplete: true };
  const lines = [];
  for (const cluster of clusters.slice(0, MOST_CLUSTERS))
    lines.push(rich((await listingOf(cluster)).summary));
  const partly =
    clusters.length > MOST_CLUSTERS && `These are the first ${MOST_CLUSTERS} of ${clusters.length}. `;
  return {
    summary: `The add-ons of ${clusters.length} clusters`,
    blocks: [
      list(lines),
      footnote(partly, sentence(`\`cluster ${first.name} addons\` lists one cluster's.`)),
    ],
    isComplete: true,
  };
};

/** `cluster prod addons`. */
const listingCommand: Command = async (context, { place }, words) => {
  const name = /^[`"“']?([^\s`"“”']{1,100})[`"”']?\s+add[- ]?ons[.?]?$/i
    .exec(words.trim())?.[1]
    ?.toLowerCase();
  const project = clusterProject(context.projects);
  if (!name || !project) return undefined;
  const { db } = context.store;
  const cluster = (await clustersIn(db, place.workspace, [place.channel])).find(
    (known) => known.name === name,
  );
  if (!cluster) return say("This channel has no cluster of that name. `clusters` lists those that it has.");
  const inventory = await inventoryOf(db, { ...place, cluster: name });
  return addonListing(await catalogFor(context, project), cluster, inventory, context.clock());
};

export const addons: Feature = {
  commands: { cluster: listingCommand },
  answers: {
    "addon-fit": aboutNamed(fitLead),
    "addon-life": aboutNamed(endOfLifeLead),
    "addon-cves": answerCves,
    cves: answerCves,
    nodes: answerNodes,
    addons: (asked) => (asked.question.addon ? aboutNamed(runningLead) : answerListing)(asked),
  },
};

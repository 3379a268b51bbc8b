import { InputError } from "../../base/errors.js";
import type { Catalog } from "../../model/catalog.js";
import type { Interest, Subscription } from "../../model/subscription.js";
import { splitProject } from "../../question/project.js";
import { targetsOf } from "../../question/targets.js";
import { has, isSentence, readTerms, rejectUnknown, valuesOf } from "../../question/terms.js";
import { clustersIn } from "../../store/clusters.js";
import { outlinesIn } from "../../store/inventories.js";
import type { Asker, Response } from "../chat.js";
import { type Context, catalogFor } from "../context.js";
import type { Command } from "../feature.js";
import { interestsOf } from "./interests.js";
import { EXAMPLES, withList } from "./list.js";
import { interestName, subscribedReply, unsubscribedReply } from "./reply.js";
import { subscribe, unsubscribe } from "./subscribe.js";

/** A text with this many unknown words is a question that only starts like the command. */
const SENTENCE_WORDS = 4;

async function readTargets(context: Context, words: string, consequence: string) {
  const { project, named, rest } = splitProject(context.projects, words);
  const own = await catalogFor(context, project);
  // An area such as `tf.lite` names its project by itself.
  const candidates = named ? [own] : [own, ...(await context.catalogs())];
  const catalog = candidates.find((candidate) => !has(readTerms(candidate, rest) ?? [], "unknown")) ?? own;
  const terms = readTerms(catalog, rest);
  const longestClause = Math.max(
    ...rest.split(",").map((clause) => valuesOf(readTerms(catalog, clause) ?? [], "unknown").length),
  );
  if (!terms || longestClause >= SENTENCE_WORDS || isSentence(terms)) return undefined;
  rejectUnknown(catalog, terms, consequence);
  return { catalog, named, terms, targets: targetsOf(terms) };
}

export const subscribeCommand: Command = async (context, asker, words) => {
  const read = await readTargets(context, words, "Nothing was stored.");
  if (!read) return undefined;
  const { catalog, named, terms } = read;
  if (has(terms, "unlabelled"))
    throw new InputError("Notes without a label come with `subscribe all`. Nothing was stored.");
  if (read.targets.length === 0 && !named) throw new InputError(`Name what to subscribe to. ${EXAMPLES}`);
  const targets = read.targets.length > 0 ? read.targets : [{ topic: "digest" as const }];
  const interests = await interestsOf(catalog, targets, terms, async () => asker.zone?.());
  return storeInterests(context, asker, catalog, interests);
};

export async function storeInterests(
  context: Context,
  asker: Asker,
  catalog: Catalog,
  interests: Interest[],
  replacing?: string,
): Promise<Response> {
  const obstacle = await asker.obstacle?.();
  if (obstacle) throw new InputError(`${obstacle} Nothing was stored, so subscribe again afterwards.`);
  const { place, user } = asker;
  const changed = await subscribe(context.store, { place, user, now: context.clock(), interests, replacing });

  const where = [context.store.db, place.workspace, [place.channel]] as const;
  return subscribedReply(catalog, {
    user,
    interests,
    changed,
    clusters: await clustersIn(...where),
    hasInventory: (await outlinesIn(...where)).length > 0,
    digestWaitMinutes: context.digestWaitMinutes,
  });
}

export const unsubscribeCommand: Command = async (context, asker, words) => {
  const read = await readTargets(context, words, "Nothing was changed.");
  if (!read) return undefined;
  const { catalog, named, targets, terms } = read;
  if (targets.length === 0 && (!named || terms.length > 0)) {
    return withList(
      context,
      asker,
      "Name the subscription to remove, as in `unsubscribe node`, or say `unsubscribe all`.",
    );
  }
  const removesAll =
    targets.length === 0 || targets.some(({ topic, sig }) => topic === "digest" && sig === undefined);
  if (removesAll && terms.some(({ type }) => !["all", "form", "topic", "separator"].includes(type))) {
    throw new InputError(
      "`unsubscribe all` takes no options, and nothing was changed. To change a subscription's options, subscribe to it again.",
    );
  }
  const removesAlertsToo = removesAll && !valuesOf(terms, "form").includes("digests");
  // `subscribe alerts` leaves regressions out, but `unsubscribe alerts` removes those too.
  if (valuesOf(terms, "form").includes("alerts") && !has(terms, "topic") && !has(terms, "sig")) {
    targets.push({ topic: "regressions" });
  }
  const matches = ({ project, topic, sig }: Subscription) => {
    const isInScope =
      project === catalog.project.name ||
      (removesAll && !named && context.projects.some(({ name }) => name === project));
    return (
      isInScope &&
      (removesAlertsToo || targets.some((target) => target.topic === topic && (target.sig ?? sig) === sig))
    );
  };
  return removeSubscriptions(context, asker, matches);
};

export async function removeSubscriptions(
  context: Context,
  asker: Asker,
  matches: (subscription: Subscription) => boolean,
): Promise<Response> {
  const removed = await unsubscribe(context.store, asker.place, matches);
  if (removed.length === 0)
    return withList(context, asker, "There is no such subscription here, so nothing was changed.");
  const all = await context.catalogs();
  const what = removed.map((subscription) => {
    const catalog = all.find(({ project }) => project.name === subscription.project);
    return catalog ? interestName(catalog, subscription) : subscription.project;
  });
  return unsubscribedReply(asker.user, what);
}

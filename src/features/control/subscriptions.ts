import { Info } from "luxon";
import { groupBy, unique } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import { commandFor, sigTitle } from "../../model/sigs.js";
import { DEFAULT_SCHEDULE, type Interest, WAITING_TOPICS } from "../../model/subscription.js";
import type { SubscriptionChange } from "../../question/subscription-change.js";
import type { Target } from "../../question/targets.js";
import { andList } from "../../reply/reply.js";
import { subscriptionsIn } from "../../store/subscriptions.js";
import type { Answerer, Lead } from "../feature.js";
import { offer, saying } from "../leads.js";

const WEEKDAYS = Info.weekdays("long", { locale: "en" });
const ALERTS: Target[] = [{ topic: "deprecations" }, { topic: "security" }];
const ALERT_NAMES = {
  deprecations: "deprecation alerts",
  security: "security alerts",
  regressions: "regression alerts",
};

/** A target without a SIG stands for every SIG's. */
const covers = ({ topic, sig, feature }: Target, interest: Target) =>
  topic === interest.topic && feature === interest.feature && (sig ?? interest.sig) === interest.sig;

function nameOf(catalog: Catalog, { topic, sig, feature }: Target): string {
  if (topic === "feature") return `the notes on ${feature}`;
  const what = topic === "digest" ? "digest" : ALERT_NAMES[topic];
  if (sig) return `the ${sigTitle(catalog, sig)} ${what}`;
  return topic === "digest" ? "the digest of all changes" : what;
}

/** The options of a command. Subscribing again replaces them all, so those that were not mentioned are repeated. */
function optionsOf(change: SubscriptionChange, { topic }: Target, old?: Interest): string[] {
  const minors = change.minors.length > 0 ? change.minors : (old?.minors ?? []);
  const hasPrereleases = change.prereleases ? change.prereleases === "with" : old?.prereleases;
  const filters = [...minors, ...(hasPrereleases ? ["prereleases"] : [])];
  if (!WAITING_TOPICS.includes(topic))
    return topic === "deprecations" && (change.mine || old?.mine) ? [...filters, "mine"] : filters;

  const kinds = change.kinds.length > 0 ? change.kinds : (old?.kinds ?? []);
  if (change.period === "immediately") return [...kinds, ...filters];
  const { period = old?.schedule?.period, time = old?.schedule?.time, zone = old?.schedule?.zone } = change;
  const weekday = period === "weekly" && (change.weekday ?? old?.schedule?.weekday);
  const schedule = [
    period ?? ((time ?? zone) && "daily"),
    weekday &&
      (change.weekday || weekday !== DEFAULT_SCHEDULE.weekday) &&
      WEEKDAYS[weekday - 1]?.toLowerCase(),
    time && `at ${time}`,
    zone,
  ];
  return [...kinds, ...filters, ...schedule.flatMap((word) => word || [])];
}

/** One command for the targets that can share it. Each has its own for alerts, which a SIG beside them would narrow. */
function commandsFor(
  catalog: Catalog,
  verb: string,
  targets: readonly Target[],
  options = (_: Target): string[] => [],
): string[] {
  const groups = groupBy(
    targets,
    (target) => `${target.topic === "digest"} ${!target.sig} ${options(target)}`,
  );
  return [...groups.values()].map((group) => {
    const [{ topic, sig }] = group;
    const all = verb === "subscribe" ? "all" : "all digests";
    const names = unique(
      group.map((target) => target.feature ?? target.sig ?? (topic === "digest" ? all : target.topic)),
    ).join(", ");
    return [
      commandFor(catalog.project, verb),
      sig && topic !== "digest" && topic,
      names,
      ...options(group[0]),
    ]
      .filter(Boolean)
      .join(" ");
  });
}

/** What a sentence that names no target is about: the digests whose options it changes, or all of a sort. */
function impliedTargets(change: SubscriptionChange, current: readonly Interest[]): Target[] {
  const digests = current.filter(({ topic }) => topic === "digest");
  const hasSchedule = change.period ?? change.time ?? change.zone;
  if (change.mine) return [{ topic: "deprecations" }];
  if (change.form === "alerts" && !hasSchedule) return ALERTS;
  const hasOptions = hasSchedule || change.prereleases || change.minors.length + change.kinds.length > 0;
  if (change.form !== "all" && hasOptions && digests.length > 0) return digests;
  return change.form || hasOptions ? [{ topic: "digest" }] : [];
}

function offerToSubscribe(catalog: Catalog, change: SubscriptionChange, current: readonly Interest[]): Lead {
  const targets = change.targets.length > 0 ? change.targets : impliedTargets(change, current);
  const subscribe = commandFor(catalog.project, "subscribe");
  if (targets.length === 0)
    return saying(
      `What should I post here? Name a ${catalog.project.groupNoun} or a sort of alert, as in \`${subscribe} deprecations, security\` or \`${subscribe} all weekly\`. \`sigs\` lists the names.`,
    );
  const oldOf = (target: Target) =>
    current.find(
      ({ topic, sig, feature }) => topic === target.topic && sig === target.sig && feature === target.feature,
    );
  // In "we only want bug fixes from node" the word narrows one subscription, and ends no other.
  const isExclusive =
    change.only &&
    change.targets.length > 0 &&
    !change.mine &&
    !change.period &&
    change.kinds.length + change.minors.length === 0;
  const dropped = current.filter(
    (interest) =>
      (isExclusive || change.excepted.some((target) => covers(target, interest))) &&
      !targets.some((target) => oldOf(target) === interest),
  );
  const names = (all: readonly Target[]) => andList(all.map((target) => nameOf(catalog, target)));
  const action = targets.every(oldOf)
    ? `${isExclusive ? "keep" : "change"} ${names(targets)}`
    : `post ${names(targets)} here`;
  return offer(`Shall I ${action}${dropped.length > 0 ? `, and stop ${names(dropped)}` : ""}?`, [
    ...commandsFor(catalog, "subscribe", targets, (target) =>
      optionsOf(change, target, oldOf(target) ?? (isExclusive ? undefined : dropped[0])),
    ),
    ...commandsFor(catalog, "unsubscribe", dropped),
  ]);
}

function offerToUnsubscribe(
  catalog: Catalog,
  { targets, excepted, form, pauses }: SubscriptionChange,
  current: readonly Interest[],
): Lead {
  const ofForm = current.filter(({ topic }) => (topic === "digest" ? form !== "alerts" : form !== "digests"));
  // People call whatever the bot posts "alerts", and "node deprecations" are among all of them.
  const meant =
    targets.length > 0
      ? current.filter((interest) =>
          targets.some(
            (target) =>
              covers(target, interest) ||
              (target.sig && target.topic === "digest" && target.sig === interest.sig),
          ),
        )
      : ofForm.length > 0
        ? ofForm
        : current;
  const ended = meant.filter((interest) => !excepted.some((target) => covers(target, interest)));
  const names = (all: readonly Target[]) => andList(all.map((target) => nameOf(catalog, target)));
  if (ended.length === 0)
    return saying(
      current.length > 0
        ? `There is no such subscription here. This channel gets ${names(current)}.`
        : "There are no subscriptions here, so there is nothing to stop.",
    );
  const isAll = ended.length === current.length && ended.length > 1;
  return offer(
    pauses
      ? `I cannot pause. Shall I stop ${names(ended)} until you subscribe again?`
      : `Shall I stop ${names(ended)}?`,
    isAll
      ? [`${commandFor(catalog.project, "unsubscribe")} all`]
      : commandsFor(catalog, "unsubscribe", ended),
  );
}

/** "Ping us when anything in storage is deprecated", "make the node digest weekly", "stop sending us alerts". */
export const offerSubscriptions: Answerer = async ({
  question: { intent, subscription },
  catalog,
  channel,
}) => {
  if (!channel || !subscription) return undefined;
  const stored = await subscriptionsIn(channel.store.db, channel.place.workspace, channel.place.channel);
  const current = stored.filter(({ project }) => project === catalog.project.name);
  return (intent === "subscribe" ? offerToSubscribe : offerToUnsubscribe)(catalog, subscription, current);
};

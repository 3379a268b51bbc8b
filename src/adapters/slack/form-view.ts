import type { types, ViewOutput } from "@slack/bolt";
import { IANAZone, Info } from "luxon";
import { batchesOf } from "../../base/batches.js";
import { unique } from "../../base/collections.js";
import { capitalised } from "../../base/text.js";
import type { Choices } from "../../features/chat.js";
import type { Interest, Schedule, Topic } from "../../model/subscription.js";
import { DEFAULT_SCHEDULE } from "../../model/subscription.js";
import type { Block } from "../../reply/reply.js";
import { isPersonal } from "./directory.js";
import { LIMITS, label, section } from "./elements.js";
import { renderView } from "./render.js";

export const FORM = "subscription_form";
export const PROJECT_FIELD = "project";

/** What the form is about. It travels in the view, so any replica can take the submission. */
export interface FormContext {
  project: string;
  /** The channel that the form starts with; for an edit, the one that it stays in. */
  channel?: string;
  /** The id of the subscription being edited. */
  replacing?: string;
  zone: string;
}

export type Submission =
  | { errors: Record<string, string> }
  /** No channel means the person's direct messages. */
  | { channel?: string; interests: Interest[]; replacing?: string };

type Option = types.PlainTextOption;

const option = (value: string, text = value): Option => ({ value, text: label(text) });

const TOPICS = [
  option("digest", "Digests of new releases"),
  option("deprecations", "Deprecation and removal alerts"),
  option("mine", "Only those that affect what this channel's clusters use"),
  option("security", "Security alerts, for every SIG"),
  option("regressions", "Regression fixes, for the minors that this channel runs"),
  option("feature", "Every note on the features named below"),
];
const PERIODS = [
  option("release", "As releases appear"),
  option("daily", "Daily"),
  option("weekly", "Weekly"),
];
const WEEKDAYS = Info.weekdays("long", { locale: "en" }).map((day, position) =>
  option(String(position + 1), day),
);
const PRERELEASES = [option("yes", "Include alphas, betas and release candidates")];

/** A modal that only says something. */
export function noticeView(blocks: Block[], close = "Close"): types.ModalView {
  return {
    type: "modal",
    title: label("Subscribe"),
    close: label(close),
    blocks: renderView(blocks, LIMITS.viewBlocks),
  };
}

export function formView({ projects }: Choices, context: FormContext, current?: Interest): types.ModalView {
  const chosen = projects.find(({ project }) => project.name === context.project);
  const { sigs = [], kinds = [], minors = [] } = chosen ?? {};
  const noun = chosen?.project.groupNoun ?? "SIG";
  const schedule = current?.schedule;
  const projectOptions = projects.map(({ project }) => option(project.name, project.title));
  const sigOptions = sigs.map((sig) => option(sig.label, sig.name));
  const kindOptions = kinds.map((kind) => option(kind));
  const minorOptions = minors.flatMap((minor) => [option(`${minor}+`, `${minor} and later`), option(minor)]);
  // Slack keeps what was entered under a block's id, so each project's lists have ids of their own.
  const ofProject = (block: types.InputBlock[]) =>
    block.map((input) => ({ ...input, block_id: `${input.block_id}:${context.project}` }));
  const offersProjects = projects.length > 1 && !context.replacing;

  return {
    type: "modal",
    callback_id: FORM,
    private_metadata: JSON.stringify(context),
    title: label(context.replacing ? "Edit subscription" : "Subscribe"),
    submit: label(context.replacing ? "Save" : "Subscribe"),
    close: label("Cancel"),
    blocks: [
      channelField(context),
      ...(offersProjects
        ? [
            {
              ...singleSelect(PROJECT_FIELD, "Project", projectOptions, context.project),
              dispatch_action: true,
            },
          ]
        : []),
      checkboxes("topics", "Send", TOPICS, [current?.topic ?? "digest", ...(current?.mine ? ["mine"] : [])]),
      ...ofProject([
        featuresField(current?.feature),
        ...multiSelect(
          "sigs",
          `${capitalised(noun)}s`,
          `Every ${noun}`,
          sigOptions,
          current?.sig ? [current.sig] : [],
        ),
        ...multiSelect(
          "kinds",
          "Kinds of change in digests",
          "Every kind",
          kindOptions,
          current?.kinds ?? [],
        ),
        ...multiSelect("minors", "Versions", "Every version", minorOptions, current?.minors ?? []),
      ]),
      {
        ...checkboxes("prereleases", "Pre-releases", PRERELEASES, current?.prereleases ? ["yes"] : []),
        optional: true,
      },
      {
        ...singleSelect("period", "When to send digests", PERIODS, schedule?.period ?? "release"),
        hint: label("Alerts never wait."),
      },
      singleSelect(
        "weekday",
        "Day, if weekly",
        WEEKDAYS,
        String(schedule?.weekday ?? DEFAULT_SCHEDULE.weekday),
      ),
      field("time", "Time, if daily or weekly", {
        type: "timepicker",
        initial_time: schedule?.time ?? DEFAULT_SCHEDULE.time,
      }),
      field("zone", "Time zone", {
        type: "plain_text_input",
        initial_value: schedule?.zone ?? context.zone,
        max_length: 64,
      }),
    ],
  };
}

function channelField({ channel, replacing }: FormContext): types.KnownBlock {
  const shared = channel && !isPersonal(channel) ? channel : undefined;
  if (replacing) return section(shared ? `In <#${shared}>` : "In your direct messages");
  const select: types.ConversationsSelect = {
    type: "conversations_select",
    initial_conversation: shared,
    filter: { include: ["public", "private"] },
    placeholder: label("Your direct messages"),
  };
  return {
    ...field("channel", "Channel", select),
    optional: true,
    hint: label("Leave it empty to get direct messages."),
  };
}

function featuresField(initial?: string): types.InputBlock {
  const input: types.PlainTextInput = {
    type: "plain_text_input",
    initial_value: initial,
    max_length: 500,
  };
  return {
    ...field("features", "Features to follow", input),
    optional: true,
    hint: label("Feature gates or KEPs, as in: SidecarContainers, KEP-2400, DRA"),
  };
}

function field(name: string, title: string, element: types.InputBlockElement): types.InputBlock {
  return { type: "input", block_id: name, label: label(title), element: { ...element, action_id: name } };
}

function singleSelect(name: string, title: string, options: Option[], initial: string): types.InputBlock {
  return field(name, title, {
    type: "static_select",
    options,
    initial_option: selectedOptions(options, [initial])?.[0],
  });
}

function checkboxes(name: string, title: string, options: Option[], initial: string[]): types.InputBlock {
  return field(name, title, {
    type: "checkboxes",
    options,
    initial_options: selectedOptions(options, initial),
  });
}

/** Absent if there is nothing to choose. What an edited subscription holds is always on offer, or saving would drop it. */
function multiSelect(
  name: string,
  title: string,
  whenEmpty: string,
  offered: Option[],
  initial: string[],
): types.InputBlock[] {
  const unlisted = initial
    .filter((value) => !selectedOptions(offered, [value]))
    .map((value) => option(value));
  const options = [...unlisted, ...offered];
  if (options.length === 0) return [];
  const groups = batchesOf(options, LIMITS.options).map((members) => ({
    label: label(`From ${members[0]?.value}`),
    options: members,
  }));
  const select: types.MultiStaticSelect = {
    type: "multi_static_select",
    placeholder: label(whenEmpty),
    initial_options: selectedOptions(options, initial),
    ...(groups.length > 1 ? { option_groups: groups } : { options }),
  };
  return [{ ...field(name, title, select), optional: true }];
}

/** Slack refuses an empty list of initial options. */
function selectedOptions(options: Option[], values: string[]): Option[] | undefined {
  const found = options.filter(({ value }) => values.includes(value ?? ""));
  return found.length > 0 ? found : undefined;
}

export const contextOf = (view: ViewOutput): FormContext => JSON.parse(view.private_metadata);

export function readForm(view: ViewOutput): Submission {
  const context = contextOf(view);
  const fields = new Map(Object.values(view.state.values).flatMap((block) => Object.entries(block)));
  const many = (name: string) => fields.get(name)?.selected_options?.map(({ value }) => value) ?? [];
  const one = (name: string) => fields.get(name)?.selected_option?.value;

  const period = one("period");
  const zone = fields.get("zone")?.value?.trim() ?? context.zone;
  const schedule: Schedule | undefined =
    period === "daily" || period === "weekly"
      ? {
          period,
          zone,
          time: fields.get("time")?.selected_time ?? DEFAULT_SCHEDULE.time,
          weekday: Number(one("weekday") ?? DEFAULT_SCHEDULE.weekday),
        }
      : undefined;
  if (schedule && !IANAZone.isValidZone(zone)) {
    return {
      errors: { zone: "That is not a time zone. Write it like Europe/Berlin, America/New_York or UTC." },
    };
  }
  const mine = many("topics").includes("mine");
  const features = (fields.get("features")?.value ?? "").split(/[,;]/).flatMap((name) => name.trim() || []);
  if (many("topics").includes("feature") && features.length === 0)
    return { errors: { [`features:${context.project}`]: "Name a feature gate or a KEP." } };
  const topics = unique([
    ...many("topics").map((topic) => (topic === "mine" ? "deprecations" : topic)),
    ...(features.length > 0 ? ["feature"] : []),
  ]) as Topic[];
  if (topics.length === 0) return { errors: { topics: "Choose at least one." } };

  const common = {
    project: context.project,
    minors: many("minors"),
    prereleases: many("prereleases").length > 0,
  };
  const interests = topics.flatMap((topic): Interest[] => {
    if (topic === "feature")
      return features.map((feature) => ({ ...common, kinds: many("kinds"), schedule, topic, feature }));
    const sigs =
      topic === "security" || topic === "regressions" || many("sigs").length === 0
        ? [undefined]
        : many("sigs");
    const forDigests = topic === "digest" ? { kinds: many("kinds"), schedule } : { kinds: [] };
    return sigs.map(
      (sig): Interest => ({
        ...common,
        ...forDigests,
        ...(mine && topic === "deprecations" && { mine }),
        topic,
        sig,
      }),
    );
  });
  const channel = context.replacing
    ? context.channel
    : (fields.get("channel")?.selected_conversation ?? undefined);
  return { channel, interests, replacing: context.replacing };
}

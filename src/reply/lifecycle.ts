import { capitalised } from "../base/text.js";
import type { Catalog } from "../model/catalog.js";
import { BEGINNING, type Event, type Step } from "../model/event.js";
import { compareMinors, isUpcoming } from "../model/minors.js";
import { replacementAt } from "../model/replacement.js";
import { isApi, type Subject } from "../model/subject.js";
import { eventsOf, stateAt } from "../model/timeline.js";
import { replacementAdvice, sourceLink, subjectNames } from "./event.js";
import { bold, cited, code, joined, type Rich, rich } from "./reply.js";

const WORDS: Record<Step, string> = {
  added: "added",
  alpha: "alpha",
  beta: "beta",
  stable: "stable (GA)",
  default: "",
  deprecated: "deprecated",
  undeprecated: "no longer deprecated",
  ineffective: "without effect",
  removed: "removed",
};

const byDefault = (isOn?: boolean) => isOn !== undefined && `${isOn ? "on" : "off"} by default`;

/** `beta, on by default`; `removal planned`. */
export function stepWords(catalog: Catalog, { step, version, forecast, onByDefault, locked }: Event): string {
  const words = [
    WORDS[step],
    step !== "removed" && byDefault(onByDefault),
    step !== "removed" && locked && "locked",
  ];
  const text = words.filter(Boolean).join(", ");
  if (!forecast) return text;
  const plan = step === "removed" ? "removal planned" : `${text} (planned)`;
  return isUpcoming(catalog, version) ? plan : `${plan}, not confirmed`;
}

/** `removed in 1.25`; `beta since 1.24`. */
function dated({ step, version, earliest }: Event): string {
  if (earliest === BEGINNING) return `${WORDS[step]} in ${version} or earlier`;
  if (earliest) return `${WORDS[step]} between ${earliest} and ${version}`;
  return `${WORDS[step]} ${["added", "deprecated", "removed"].includes(step) ? "in" : "since"} ${version}`;
}

function planOf(catalog: Catalog, { version }: Event): string {
  return isUpcoming(catalog, version)
    ? `removal planned for ${version}`
    : `removal was planned for ${version}, and no source confirms it`;
}

/** The gate's default, where the stage or a later step gives it. */
function defaultAfter(staged: Event, facts: readonly Event[]): string | false {
  const defaults = facts.slice(facts.indexOf(staged)).filter(({ onByDefault }) => onByDefault !== undefined);
  const flip = defaults.findLast(
    (event, position) => event.onByDefault !== defaults[position - 1]?.onByDefault,
  );
  if (!flip || staged.step === "removed") return false;
  return `${byDefault(flip.onByDefault)}${flip.version === staged.version ? "" : ` since ${flip.version}`}`;
}

function statusAt(
  catalog: Catalog,
  subject: Subject,
  removal: Event | undefined,
  target: string,
): string | false {
  const state = stateAt(catalog, subject, target);
  if (!removal || !state || compareMinors(removal.version, target) === 0) return false;
  if (state.certainty === "span" || state.certainty === "forecast")
    return `Whether ${target} has it is not known.`;
  if (state.removed) return `It is not available in ${target}.`;
  return state.exists ? `It is not yet removed in ${target}.` : `${target} does not have it yet.`;
}

/** A subject's status, in a sentence or two. Several are APIs that share their end. */
export function headlineOf(
  catalog: Catalog,
  subjects: readonly [Subject, ...Subject[]],
  target?: string,
): Rich {
  const [subject] = subjects;
  const events = eventsOf(catalog, subject);
  const facts = events.filter(({ forecast }) => !forecast);
  const removal = events.findLast(({ step }) => step === "removed");
  const staged = facts.findLast(({ step }) => step !== "default");
  const [first, ...rest] = subjectNames(subjects);
  const isWord = first && !first.code && (!subject.owner || subject.type === "plugin");
  const names = rich(isWord ? capitalised(first.text) : first, rest);

  // A gate goes once its feature is always on, which is the opposite of the feature going.
  const stable = subject.type === "gate" && facts.findLast(({ step }) => step === "stable");
  if (stable && staged?.step === "removed" && stateAt(catalog, subject, staged.version)?.onByDefault)
    return rich(code(subject.name), " is ", bold(dated(stable)), `. Its feature gate was ${dated(staged)}.`);
  // What a note calls new may be new only to one more program.
  const isUnsure =
    staged?.step === "added" && staged.source.type === "note" && !subject.owner && subject.type === "flag";
  if (isUnsure && !removal) return rich(names, " in the release notes:");

  const plan = removal?.forecast && planOf(catalog, removal);
  const state = joined(
    [staged && bold(dated(staged)), staged && defaultAfter(staged, facts), plan && bold(plan)],
    ", ",
  );
  const decisive = removal ?? staged;
  const source = isApi(subject) && decisive && sourceLink(decisive);
  const isGone = target && stateAt(catalog, subject, target)?.removed;
  return joined(
    [
      rich(
        names,
        ": ",
        state.length > 0 ? state : "no deprecation or removal is known",
        cited(source),
        staged?.step === "deprecated" && !removal ? "; no removal date is known." : ".",
      ),
      target && statusAt(catalog, subject, removal, target),
      replacementAdvice(
        replacementAt(catalog, subject, target && (isGone ? target : (removal?.version ?? target))),
      ),
    ],
    " ",
  );
}

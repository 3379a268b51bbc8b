import type { Catalog } from "../model/catalog.js";
import type { Cluster } from "../model/cluster.js";
import { type Classifier, classifier } from "./classifier.js";
import { intentsIn, type LearnedIntent } from "./intents.js";
import type { Token } from "./lexer.js";
import { withoutName } from "./project.js";
import { takeReferences } from "./references.js";
import { takeFilters } from "./scoping.js";

/** A cloud's name is its service's only as a place or an actor: "on Azure", "will Google", but not "Azure disks". */
const CLOUD =
  /(?<=\b(?:on|in|at|for|does|will|is) )(?:(amazon|aws)|(google(?: cloud)?|gcp)|azure|microsoft)(?= ?(?:$|[,.?]|stop|end|drop|support|retire|force|keep))/;

/** A message in tokens, before an intent is chosen for it. */
export interface Message {
  /** In its own letter case, without the project's name. */
  typed: string;
  namesProject: boolean;
  tokens: Token[];
  references: Omit<ReturnType<typeof takeReferences>, "rest">;
  filters: Omit<ReturnType<typeof takeFilters>, "rest">;
  /** Those that fit, the likeliest first. The last is always a search. */
  intents: LearnedIntent[];
  /** The asking channel's. */
  clusters: readonly Cluster[];
}

/** `text` has been through `plainQuestion`. */
export function readMessage(
  catalog: Catalog,
  text: string,
  clusters: readonly Cluster[] = [],
  reader: Classifier = classifier(),
): Message {
  const typed = withoutName(catalog.project, text);
  const { rest: unreferenced, ...references } = takeReferences(typed.toLowerCase().replace(/'s\b|'/g, ""));
  const { rest, ...filters } = takeFilters(catalog, unreferenced);
  const sentence = rest
    .replace(CLOUD, (_, amazon, google) => (amazon ? "eks" : google ? "gke" : "aks"))
    .replace(/(?<=\w)-(?=related|specific|wise)/g, " ");
  const tokens = reader.tokensOf(catalog, sentence, clusters);
  const intents = intentsIn(reader, catalog, tokens);
  return { typed, namesProject: typed !== text, tokens, references, filters, intents, clusters };
}

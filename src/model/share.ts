/** Stands for every cluster of a channel, also those that it adds later. No cluster can have this name. */
export const ALL_CLUSTERS = "*";

/** Some namespaces of a channel's cluster, which a team's channel may see. */
export interface Share {
  owner: string;
  team: string;
  /** The name that the team's channel had when this was shared. */
  teamName?: string;
  cluster: string;
  /** Names, in which `*` matches any characters. */
  namespaces: string[];
  createdBy: string;
  createdAt: number;
}

/** How a cluster comes to be seen in a channel that does not own it. */
export interface SharedFrom {
  owner: string;
  /** Its name in the owner's channel. */
  cluster: string;
  namespaces: string[];
}

/** A namespace's name, with at most two stars, which keeps a match cheap whatever the name. */
export const isNamespacePattern = (text: string) =>
  /^(?!-)[a-z\d*-]{1,63}(?<!-)$/.test(text) && text.split("*").length <= 3;

/** Tests a namespace against patterns. What is in no namespace matches none. */
export function namespaceMatcher(patterns: readonly string[]): (namespace: string | undefined) => boolean {
  const wanted = new RegExp(`^(?:${patterns.join("|").replaceAll("*", ".*")})$`);
  return (namespace) => !!namespace && wanted.test(namespace);
}

export const coversCluster = ({ cluster }: Pick<Share, "cluster">, name: string) =>
  cluster === ALL_CLUSTERS || cluster === name;

/** Stands in a list of names for what is shared with no team. No namespace can have this name. */
export const UNOWNED = "(unowned)";

/** The words of a message that may be names of teams or namespaces. */
export interface Naming {
  words: string[];
  /** Those that can be nothing else, so that an answer which left them out would mislead. */
  sure: string[];
  /** What the message calls them. */
  noun?: "team" | "namespace";
}

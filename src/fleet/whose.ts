import { setImmediate } from "node:timers/promises";
import { unique } from "../base/collections.js";
import type { Cluster } from "../model/cluster.js";
import { isNamespacePattern, type Naming, namespaceMatcher, type Share, UNOWNED } from "../model/share.js";
import { inventoryOf } from "../store/inventories.js";
import type { ClusterKey, Db } from "../store/schema.js";
import { type Covers, coveredBy, notCoveredBy } from "./teams.js";

/** The part of a fleet that a message asks about. */
export interface Whose {
  type: "all" | "unowned" | "teams" | "namespaces";
  /** The namespaces, or the teams' channels. */
  names: string[];
  covers: Covers;
}

/** What names are looked for in. `namespaces` are those known without reading an inventory. */
export interface Names {
  clusters: readonly Cluster[];
  shares: readonly Share[];
  namespaces: readonly string[];
}

const partsOf = (name: string) => name.split(/[-_]/);

/** `payments` also means `payments-api`, where no namespace has the name itself. */
function namespacesNamed(word: string, known: readonly string[]): string[] {
  const pattern = word.replace(/-$/, "-*");
  const exact = isNamespacePattern(pattern) ? known.filter(namespaceMatcher([pattern])) : [];
  return exact.length > 0 ? exact : known.filter((namespace) => partsOf(namespace).includes(word));
}

function teamsNamed(word: string, { shares, namespaces }: Names): string[] {
  const exact = shares.filter(({ team, teamName }) => [team.toLowerCase(), teamName].includes(word));
  const near = namespaces.includes(word)
    ? []
    : shares.filter(({ teamName = "" }) => partsOf(teamName).includes(word));
  return (exact.length > 0 ? exact : near).map(({ team }) => team);
}

/** A namespace with nothing to fix is in no count, so the inventories are read until each word is found. */
async function namespacesFor(
  db: Db,
  place: Omit<ClusterKey, "cluster">,
  names: Names,
  words: readonly string[],
) {
  const shared = [...names.shares, ...names.clusters.flatMap(({ share }) => share ?? [])];
  let known = unique([
    ...names.namespaces,
    ...shared.flatMap(({ namespaces }) => namespaces.filter((name) => !name.includes("*"))),
  ]);
  for (const { name } of names.clusters) {
    if (words.every((word) => namespacesNamed(word, known).length > 0)) break;
    await setImmediate();
    const { uses = [] } = (await inventoryOf(db, { ...place, cluster: name })) ?? {};
    known = unique([...known, ...uses.flatMap(({ object }) => object?.namespace ?? [])]);
  }
  return known;
}

/** Whether a word is a team's name, or a namespace that is shared with one by name. It reads no inventory. */
export const namesATeam = (word: string, shares: readonly Share[]) =>
  teamsNamed(word.replace(/^#/, ""), { clusters: [], shares, namespaces: [] }).length > 0 ||
  shares.some(({ namespaces }) => namespaces.some((name) => name.replace(/-?\*$/, "") === word));

const ofTeams = (shares: readonly Share[], teams: string[]): Whose => ({
  type: "teams",
  names: teams.map((team) => `#${team}`),
  covers: coveredBy(shares.filter(({ team }) => teams.includes(team))),
});

/** Finds the teams or the namespaces that a message names. Gives the name, where one that it surely has is not known. */
export async function whoseIn(
  db: Db,
  place: Omit<ClusterKey, "cluster">,
  names: Names,
  naming: Naming,
): Promise<Whose | { unknown: string }> {
  const { shares } = names;
  if (naming.words.includes(UNOWNED)) {
    if (names.clusters.every(({ share }) => share)) return { unknown: UNOWNED };
    return { type: "unowned", names: [UNOWNED], covers: notCoveredBy(shares) };
  }
  const bare = (words: readonly string[]) =>
    words
      .map((word) => word.toLowerCase().replace(/^#/, ""))
      .filter((word) => word !== place.channel.toLowerCase());
  const words = bare(naming.words);
  const teamsOf = (word: string) => (naming.noun === "namespace" ? [] : teamsNamed(word, names));
  const sure = bare(naming.sure).filter((word) => teamsOf(word).length === 0);
  const known = await namespacesFor(db, place, names, sure);
  const unknown = sure.find((word) => namespacesNamed(word, known).length === 0);
  if (unknown) return { unknown };

  const teams = unique(words.flatMap(teamsOf));
  const namespaces = unique(
    words.flatMap((word) => (teamsOf(word).length > 0 ? [] : namespacesNamed(word, known))),
  ).sort();
  // A team whose channel has another name is still known by its namespaces.
  const owners = unique(
    shares.filter((share) => namespaces.some(namespaceMatcher(share.namespaces))).map(({ team }) => team),
  );
  if (namespaces.length === 0)
    return teams.length > 0 ? ofTeams(shares, teams) : { type: "all", names: [], covers: () => true };
  if (
    (naming.noun === "team" && owners.length === 1) ||
    (teams.length > 0 && owners.length === namespaces.length)
  )
    return ofTeams(shares, unique([...teams, ...owners]));
  const ofTeam = ofTeams(shares, teams);
  const wanted = new Set(namespaces);
  return {
    type: "namespaces",
    names: [...ofTeam.names, ...namespaces],
    covers: (cluster, namespace) =>
      namespace === undefined || wanted.has(namespace) || ofTeam.covers(cluster, namespace),
  };
}

import { setImmediate } from "node:timers/promises";
import { unique } from "../../base/collections.js";
import type { ChannelRef } from "../../delivery/sender.js";
import { type ClusterState, type Fleet, narrowed, type Team, teamsOf, unowned } from "../../fleet/fleet.js";
import { cleaned } from "../../fleet/names.js";
import { isNamespacePattern, namespaceMatcher } from "../../model/share.js";
import { inventoryOf } from "../../store/inventories.js";
import type { Db } from "../../store/schema.js";

/** The part of a fleet that a message asks about. */
export type Whose =
  | { type: "all" | "unowned"; clusters: ClusterState[] }
  | { type: "teams"; teams: Team[]; clusters: ClusterState[] }
  | { type: "namespaces"; names: string[]; clusters: ClusterState[] }
  | { type: "unknown"; name: string };

/** Words of the question itself, which a channel or a namespace may also have in its name. */
const COMMON = new Set(
  `a all an and any app are at be blocker blockers blocking by change cluster clusters dev do does each eng every everyone
  fix fleet for have here i in is it k8s kubernetes left many me most my namespace namespaces need next no of on one open
  other our own plan ready still team teams that the their them these they this to total upgrade us we what which whole
  with you your`.split(/\s+/),
);

const LIST_WORDS = new Set("all and for in namespace namespaces of on team the".split(" "));

const UNOWNED =
  /\b(?:un(?:owned|assigned|claimed)|orphan\w*|ownerless|no (?:owner|team)|no(?:body| one) owns|(?:without|have|has) (?:an? )?owner|owned by no)/i;

/** Where a sentence has a name, even one that is not known. */
const NAME_SLOTS = [
  /(\S+) (?:team|squad|namespace|ns)s?\b/g,
  /\b(?:team|namespace|ns) (\S+)\s*$/g,
  /\b(?:does|must|should) (\S+) (?:still )?(?:need|have|change|fix|do)\b/g,
  /(#\S+)/g,
];

const wordsOf = (text: string) => text.match(/#?[\p{L}\p{N}*][\p{L}\p{N}*_.:/@-]*(?<![.:])/gu) ?? [];

const isNamedBy = ({ channel, name = "" }: Team, word: string, isExact: boolean) =>
  [channel.toLowerCase(), name].includes(word) || (!isExact && name.split(/[-_]/).includes(word));

/** `payments` also means `payments-api`, where no namespace has the name itself. */
function namespacesNamed(word: string, known: readonly string[]): string[] {
  if (!isNamespacePattern(word)) return [];
  const exact = known.filter(namespaceMatcher([word]));
  return exact.length > 0 ? exact : known.filter((namespace) => namespace.split("-").includes(word));
}

/** A namespace with nothing to fix is in no count, so the inventories are read until it is found. */
async function findInInventories(db: Db, place: ChannelRef, { clusters }: Fleet, word: string) {
  for (const { cluster } of clusters) {
    await setImmediate();
    const { uses = [] } = (await inventoryOf(db, { ...place, cluster: cluster.name })) ?? {};
    const found = namespacesNamed(word, unique(uses.flatMap(({ object }) => object?.namespace ?? [])));
    if (found.length > 0) return found;
  }
  return [];
}

function ofTeams(fleet: Fleet, teams: Team[]): Whose {
  const together = fleet.shares.filter(({ team }) => teams.some(({ channel }) => channel === team));
  const [merged] = teamsOf({ ...fleet, shares: together.map((share) => ({ ...share, team: "" })) });
  return { type: "teams", teams, clusters: merged?.clusters ?? [] };
}

/** Finds the teams or namespaces that a text names. With `isList`, the text holds nothing but names. */
export async function whoseIn(
  db: Db,
  place: ChannelRef,
  fleet: Fleet,
  typed: string,
  isList = false,
): Promise<Whose> {
  const text = cleaned(typed.replace(/['’]s\b/g, ""))
    .toLowerCase()
    .replace(/\?+$/, "");
  if (UNOWNED.test(text)) return { type: "unowned", clusters: unowned(fleet) };
  const clusterNames = new Set(fleet.clusters.map(({ cluster }) => cluster.name));
  const isName = (word: string) =>
    !(isList ? LIST_WORDS : COMMON).has(word) &&
    !clusterNames.has(word) &&
    !/^v?\d+\.\d/.test(word) &&
    word !== `#${place.channel.toLowerCase()}`;
  const words = wordsOf(text).filter(isName);
  const bare = words.map((word) => word.replace(/^#/, ""));
  const slots = isList
    ? words
    : NAME_SLOTS.flatMap((slot) => [...text.matchAll(slot)].flatMap(([, word = ""]) => wordsOf(word))).filter(
        isName,
      );

  const all = teamsOf(fleet);
  const known = unique(
    fleet.clusters.flatMap(({ namespaces }) => namespaces.map(({ namespace }) => namespace)),
  );
  const teamsNamed = (word: string) => {
    const exact = all.filter((team) => isNamedBy(team, word, true));
    return exact.length > 0 || known.includes(word)
      ? exact
      : all.filter((team) => isNamedBy(team, word, false));
  };
  const teams =
    /\b(?:namespaces?|ns)\b/.test(text) && !/#|\bteam/.test(text) ? [] : unique(bare.flatMap(teamsNamed));
  if (teams.length > 0) return ofTeams(fleet, teams);

  const names = unique(bare.flatMap((word) => namespacesNamed(word, known)));
  for (const word of slots.map((slot) => slot.replace(/^#/, ""))) {
    if (namespacesNamed(word, known).length > 0) continue;
    const found = await findInInventories(db, place, fleet, word);
    if (found.length === 0) return { type: "unknown", name: word };
    names.push(...found);
  }
  if (names.length === 0) return { type: "all", clusters: fleet.clusters };
  // A team whose channel has another name is still known by its namespaces.
  const owners = all.filter(({ clusters }) =>
    clusters.some(({ namespaces }) => namespaces.some(({ namespace }) => names.includes(namespace))),
  );
  if (/\b(?:team|squad)\b/.test(text) && owners.length === 1) return ofTeams(fleet, owners);
  const wanted = new Set(names);
  return {
    type: "namespaces",
    names: [...wanted].sort(),
    clusters: narrowed(fleet.clusters, (namespace) => wanted.has(namespace)),
  };
}

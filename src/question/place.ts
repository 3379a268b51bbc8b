import type { Cluster } from "../model/cluster.js";
import { PROVIDERS, type Provider } from "../model/provider.js";

/** A cloud's name is its service's only as a place or an actor: "on Azure", "will Google", but not "Azure disks". */
const cloud = (names: string) =>
  `(?<=\\b(?:on|in|at|for|does|will|is) )(?:${names})(?= ?(?:$|[,.?]|stop|end|drop|support|retire|force|keep))`;

const NAMES: Record<Provider, string> = {
  eks: `(?:amazon |aws )?eks|${cloud("amazon|aws")}`,
  gke: `(?:google )?gke|${cloud("google(?: cloud)?|gcp")}`,
  aks: `(?:azure )?aks|${cloud("azure|microsoft")}`,
};
const PROVIDER_WORDS = new RegExp(
  `(?<![\\w.-])(?:${PROVIDERS.map((provider) => `(${NAMES[provider]})`).join("|")})(?![\\w-])`,
  "gi",
);

/** Takes out the provider and the channel's cluster that a text names. */
export function takePlace(whole: string, clusters: readonly Cluster[]) {
  const place: { cluster?: Cluster; provider?: Provider } = {};
  const text = whole
    .replace(/\s+/g, " ")
    .replace(/[\w-]+(?:\.[\w-]+)*/g, (word) => {
      const cluster = clusters.find(({ name }) => name.toLowerCase() === word.toLowerCase());
      place.cluster ??= cluster;
      return cluster ? "" : word;
    })
    .replace(PROVIDER_WORDS, (_, ...groups: unknown[]) => {
      place.provider ??= PROVIDERS[groups.findIndex(Boolean)];
      return "";
    });
  return { ...place, text: text.replace(/ +/g, " ") };
}

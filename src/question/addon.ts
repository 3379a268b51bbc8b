import { addonCalled } from "../model/known-addons.js";
import { isProgram } from "../model/programs.js";
import { readVersion } from "../model/versions.js";
import { type Token, textOf } from "./lexer.js";

const MOST_WORDS = 5;
const NEAR_MINORS = 5;

export interface NamedAddon {
  name: string;
  /** The add-on's own. */
  version?: string;
}

/** The first add-on that a message names, with the version right after it. `tokens` are those that say so. */
export function addonIn(all: readonly Token[]): (NamedAddon & { tokens: Token[] }) | undefined {
  for (let start = 0; start < all.length; start++) {
    for (let end = Math.min(all.length, start + MOST_WORDS); end > start; end--) {
      const words = all.slice(start, end);
      const isName = words.every(
        ({ type, word }) => type !== "mark" && type !== "cluster" && !word.startsWith("-"),
      );
      const name = isName && addonCalled(textOf(words));
      // The skew policy answers for Kubernetes' own programs.
      if (!name || isProgram(name)) continue;
      const next = end + Number(/^(?:version|release)$/.test(all[end]?.word ?? ""));
      const version = readVersion(all[next]?.word.replace(/^stable-/, "") ?? "");
      return { name, version, tokens: all.slice(start, version ? next + 1 : end) };
    }
  }
  return undefined;
}

interface Versions {
  addon?: NamedAddon;
  versions: { version: string }[];
}

/** In "what about 1.15?", the version is the add-on's unless it is nearer to the Kubernetes version asked before. */
export function ownVersionIn(
  previous: Versions,
  part: Versions & { tokens: readonly Token[] },
): string | undefined {
  const [given, other] = part.tokens.flatMap(({ word }) => readVersion(word) ?? []);
  const [own, kubernetes] = [previous.addon?.version, previous.versions.at(-1)?.version];
  if (!own || !given || other || part.addon) return undefined;
  if (part.versions.length === 0) return given;
  const minor = (version: string) => 1000 * Number.parseInt(version, 10) + Number(version.split(".")[1]);
  const distance = (version: string) => Math.abs(minor(version) - minor(given));
  const isOwn = kubernetes ? distance(own) < distance(kubernetes) : distance(own) <= NEAR_MINORS;
  return isOwn ? given : undefined;
}

import { PROGRAM_PATTERNS, type Program } from "../model/programs.js";
import { type Token, textOf } from "./lexer.js";
import type { AskedVersion, Mention, Role } from "./versions.js";

/** The control plane and the nodes stand for the API server and the kubelet. */
const PARTS = {
  "control-plane": "(?:control.?planes?|masters?|cp)(?: nodes?)?|server",
  kubelet: "(?:worker )?node(?:s|.?pools?|.?groups?)?|workers?|agents?|data.?plane",
  kubectl: "client|cli",
};

const patternOf = (names: string[]) =>
  new RegExp(`(?<![\\w-])(?:${names.map((name) => `(${name})`).join("|")})(?![\\w-])`, "g");

export const PROGRAM_WORDS = patternOf(Object.values(PROGRAM_PATTERNS));
export const PART_WORDS = patternOf([...Object.values(PROGRAM_PATTERNS), ...Object.values(PARTS)]);

/** What a lower-case text names, in order. */
export function partsIn(text: string, pattern = PART_WORDS) {
  const names = [...Object.keys(PROGRAM_PATTERNS), ...Object.keys(PARTS)] as (Program | "control-plane")[];
  return [...text.matchAll(pattern)].map((match) => ({
    name: names[match.slice(1).findIndex(Boolean)] as Program | "control-plane",
    start: match.index,
    end: match.index + match[0].length,
  }));
}

const ASKS_WHICH = /\b(?:which|what|how|oldest|newest|minimum)\b[^,.?]*$/;

/** Says whose each version is: "nodes on 1.27 with a 1.30 control plane". One that is nobody's is the control plane's. */
export function withOwners(tokens: readonly Token[], mentioned: Mention["versions"]): AskedVersion[] {
  const text = textOf(tokens);
  const all = mentioned.map(({ token, ...asked }) => ({
    ...asked,
    position: textOf(tokens.slice(0, tokens.indexOf(token) + 1)).length - token.word.length,
  }));
  // Of a move, what counts is where it ends.
  const versions = all.filter(
    ({ role }, at) => role !== "from" || all[at + 1]?.role !== "to" || all.length === 2,
  );
  const named = partsIn(text).filter(({ name }) => name !== "kubeadm");
  const parts = named.filter(({ name }, at) => name !== named[at - 1]?.name);
  const pairs = parts.flatMap((part, partAt) =>
    versions.flatMap(({ position, version }, at) => {
      const gap = position > part.start ? position - part.end : part.start - position - version.length;
      // "Which kubectl works with 1.30?" asks for the program's version.
      const isAskedFor = versions.length === 1 && gap > 1 && ASKS_WHICH.test(text.slice(0, part.start));
      // In "nodes two minors behind 1.27" the version is what they are measured against.
      const isMark = versions.length === 1 && /\b(?:behind|ahead of|than) v?$/.test(text.slice(0, position));
      const isOutOfTurn = parts.length === versions.length && at !== partAt;
      return isAskedFor || isMark || isOutOfTurn ? [] : { part, position, gap };
    }),
  );
  const owners = new Map<number, (typeof parts)[number]>();
  for (const { part, position } of pairs.sort((a, b) => a.gap - b.gap)) {
    if (!owners.has(position) && ![...owners.values()].includes(part)) owners.set(position, part);
  }
  // An API server is the control plane, unless it is compared with nothing but another.
  const isAmongPeers = parts.every(({ name }) => name === "kube-apiserver") && versions.length > 1;
  return versions.map((asked) => {
    const role = owners.get(asked.position)?.name ?? "control-plane";
    return {
      version: asked.version,
      role: (role === "kube-apiserver" && !isAmongPeers ? "control-plane" : role) as Role,
    };
  });
}

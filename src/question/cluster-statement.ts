import { CLUSTER_NAME, type Cluster } from "../model/cluster.js";
import { PROVIDERS, providerOfVersion } from "../model/provider.js";
import { classifier } from "./classifier.js";
import { glossary } from "./glossary.js";
import { unknownTokens } from "./intents.js";
import { CLUSTER_LIKE, ofType, type Token, textOf } from "./lexer.js";
import { PART_WORDS } from "./programs.js";
import { mentionsIn } from "./versions.js";
import { termOf, wholeOf } from "./words.js";

/** What a sentence says of a cluster. One without a name is "our cluster". */
export type StatedCluster = Partial<Omit<Cluster, "provider">> & { host?: string };

const SELF_MANAGED = /\b(?:self.?(?:managed|hosted)|on.?prem\w*|bare.?metal|kubeadm)\b/;

const isNamedSo = (tokens: readonly Token[], token: Token) =>
  token.type !== "mark" &&
  token.word !== "is" &&
  /\b(?:called|named|name(?: is| :)?)$/.test(textOf(tokens.slice(0, tokens.indexOf(token))));

/** The words that name clusters: those that are known or look it, or else what the sentence leaves unexplained. */
export function clusterNamesIn(tokens: readonly Token[], intent: "set-cluster" | "forget-cluster"): Token[] {
  const { versioned, "other software": software, weak } = glossary().lists;
  const unexplained = [
    ...unknownTokens(classifier(), intent, tokens),
    ...ofType(tokens, "sig"),
    ...ofType(tokens, "kind"),
  ];
  const wordAt = (at: number) => tokens[at]?.word ?? "";
  const isSoftware = (word: string) =>
    [versioned, software].some((list) => list.has(termOf(wholeOf(word)))) ||
    word.replace(PART_WORDS, "") === "";
  return tokens.filter((token, at) => {
    if (token.type === "cluster" || CLUSTER_LIKE.test(token.word) || isNamedSo(tokens, token)) return true;
    const standsAsName =
      /^(?:cluster|is|runs|on|at|=|:|to|as|with)$/.test(wordAt(at + 1)) ||
      tokens[at + 1]?.type === "version" ||
      /^(?:cluster|:|,|add|in|for)$/.test(wordAt(at - 1));
    const opensClause = at === 0 || /^(?:and|our|the|my|up|upgraded|bumped|moved)$/.test(wordAt(at - 1));
    return (
      unexplained.includes(token) &&
      (standsAsName || opensClause) &&
      CLUSTER_NAME.test(token.word) &&
      !isSoftware(token.word) &&
      !weak.has(termOf(token.word)) &&
      !SELF_MANAGED.test(token.word)
    );
  });
}

/** "Dev is on 1.33 and staging on 1.32, both on EKS." Of a move, the version that counts is where it ends. */
export function clustersStated(tokens: readonly Token[]): StatedCluster[] {
  const placeOf = (token: Token) => tokens.indexOf(token);
  const all = clusterNamesIn(tokens, "set-cluster");
  const sure = all.filter(
    (token) => token.type === "cluster" || CLUSTER_LIKE.test(token.word) || isNamedSo(tokens, token),
  );
  const versions = mentionsIn(tokens).flatMap(({ versions }) =>
    versions.filter(({ role, token }) => role !== "from" && tokens[placeOf(token) - 1]?.word !== "not"),
  );
  const names = sure.length >= Math.max(1, versions.length) ? sure : all;
  const providers = ofType(tokens, "provider").filter(
    (token) => !/^(?:not|from)$/.test(tokens[placeOf(token) - 1]?.word ?? ""),
  );
  const isNameFirst = !names[0] || !versions[0] || placeOf(names[0]) < placeOf(versions[0].token);

  return (names.length > 0 ? names : versions.length > 1 ? [] : [undefined]).map((name, turn) => {
    const [start, end] = [
      name ? placeOf(name) : 0,
      names[turn + 1] ? placeOf(names[turn + 1] as Token) : tokens.length,
    ];
    const own = isNameFirst
      ? versions.find(({ token }) => placeOf(token) > start)
      : versions.findLast(({ token }) => placeOf(token) < start);
    const isShared = names.length <= 1 || /\b(?:both|all)\b/.test(textOf(tokens)) || versions.length === 1;
    const provider =
      providers.find((token) => placeOf(token) > start && placeOf(token) < end) ??
      (isShared ? providers[0] : undefined);
    const vendor = own && providerOfVersion(own.token.word);
    return {
      name: name?.word,
      version: own?.version,
      host:
        provider?.value ??
        PROVIDERS.find((known) => known === vendor) ??
        (SELF_MANAGED.test(textOf(tokens)) ? "self-managed" : undefined),
      endOfLife: /\b(?:eol|support|life)\b/.test(textOf(tokens))
        ? ofType(tokens, "date")[0]?.value
        : undefined,
    };
  });
}

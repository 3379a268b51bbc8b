import { namesATeam } from "../../fleet/whose.js";
import { ALL_CLUSTERS, isNamespacePattern } from "../../model/share.js";
import { namingIn } from "../../question/fleet.js";
import { textOf } from "../../question/lexer.js";
import { sharesBy } from "../../store/shares.js";
import type { Answerer } from "../feature.js";
import { offer, saying } from "../leads.js";
import { SHARE_USAGE } from "./reply.js";

const ENDS = /\b(?:stop|end|revoke|remove|take away|dont|no longer|any ?more|unshare)\b/;

/** "Let #payments see the payments namespace on prod", and "stop sharing search". */
export const offerShare: Answerer = async ({ question, catalog, clusters, channel }) => {
  if (!channel) return undefined;
  const { words, sure } = namingIn(catalog, question);
  const typed = words.find((word) => word.startsWith("#"));
  const where = question.clusters.map(({ name }) => name).join(", ") || "all";
  if (ENDS.test(textOf(question.tokens))) {
    const shares = await sharesBy(channel.store.db, channel.place.workspace, channel.place.channel);
    if (shares.length === 0 && clusters.some(({ share }) => share))
      return offer("Stop seeing what is shared with this channel? Both channels will be told.", [
        `unshare ${where}`,
      ]);
    const [share, ...others] = shares.filter((it) =>
      (typed ? [typed] : words).some((word) => namesATeam(word, [it])),
    );
    if (!share || others.some(({ team }) => team !== share.team))
      return saying("Name the channel, as in `unshare prod with #payments`. `shares` lists what is shared.");
    const named = words.filter((word) => share.namespaces.includes(word));
    const part = named.length > 0 && named.length < share.namespaces.length ? ` ${named.join(", ")}` : "";
    const scope =
      where === "all" && share.cluster !== ALL_CLUSTERS && others.length === 0 ? share.cluster : where;
    return offer("End that share? Both channels will be told.", [
      `unshare ${scope}${part} with #${share.teamName ?? share.team}`,
    ]);
  }
  const namespaces = sure.map((word) => word.replace(/-$/, "-*")).filter(isNamespacePattern);
  if (!typed || namespaces.length === 0) return saying(SHARE_USAGE);
  return offer("Share that, read-only? Both channels will be told.", [
    `share ${where} ${namespaces.join(", ")} with ${typed}`,
  ]);
};

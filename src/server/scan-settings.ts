import { InputError } from "../base/errors.js";
import { CLUSTER_NAME } from "../model/cluster.js";

export interface ScannedCluster {
  channel: string;
  name: string;
  /** Of the kubeconfig. Empty for the current one, or the pod's own cluster where there is no kubeconfig. */
  context: string;
}

export interface ScanSettings {
  clusters: ScannedCluster[];
  cron: string;
  helm: boolean;
}

/** A context's name may hold `/`, `:` and `=`, as EKS's do. */
const ENTRY = /^(\w+)\s*\/\s*([^=]*?)\s*=\s*(.*)$/;
const SLACK_ID = /^[CGD](?=.*\d)[A-Z\d]+$/i;

export function readScanSettings(env: Record<string, string | undefined>, cron: string): ScanSettings {
  const entries = (env.SIGWATCH_CLUSTERS ?? "").split(/[,\n]/).map((entry) => entry.trim());
  const clusters = entries.filter(Boolean).map((entry) => {
    const [, channel = "", name = "", context = ""] = ENTRY.exec(entry) ?? [];
    if (
      !CLUSTER_NAME.test(name) ||
      (env.SLACK_BOT_TOKEN && !/^[CGD][A-Z\d_]+$/.test(channel) && !SLACK_ID.test(channel))
    ) {
      throw new InputError(
        `SIGWATCH_CLUSTERS cannot be read at "${entry}". Write CHANNEL_ID/NAME=CONTEXT, as in C0123ABCD/prod=prod-admin. A channel's id is at the foot of its details in Slack.`,
      );
    }
    return {
      channel: SLACK_ID.test(channel) ? channel.toUpperCase() : channel,
      name: name.toLowerCase(),
      context,
    };
  });
  const names = clusters.map(({ channel, name }) => `${channel}/${name}`);
  const repeated = names.find((name, position) => names.indexOf(name) < position);
  if (repeated)
    throw new InputError(`SIGWATCH_CLUSTERS has ${repeated} twice. Give each cluster a name of its own.`);
  const helm = env.SIGWATCH_SCAN_HELM?.toLowerCase() ?? "false";
  if (helm !== "true" && helm !== "false") throw new InputError("SIGWATCH_SCAN_HELM must be true or false.");
  return { clusters, cron, helm: helm === "true" };
}

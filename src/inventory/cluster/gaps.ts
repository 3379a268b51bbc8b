import { InputError } from "../../base/errors.js";
import type { Inventory } from "../../model/use.js";
import { Refusal } from "./client.js";

interface Sight {
  /** As RBAC names it. */
  name: string;
  /** Whether there can be no all-clear without it. */
  essential?: boolean;
}

export const noRights = () =>
  new InputError(
    "This user may list nothing across the cluster, so nothing was checked. Apply sigwatch's deploy/scan-role.yaml, and bind it with `kubectl create clusterrolebinding sigwatch-scan --clusterrole=sigwatch-scan --user=NAME` (or `--serviceaccount=NAMESPACE:NAME`).",
  );

const MOST_NAMED = 30;

/** What a scan was not allowed or able to see. */
export class Gaps {
  private readonly denied: Sight[] = [];
  private readonly others: { text: string; essential?: boolean }[] = [];

  add(text: string, essential = false): void {
    this.others.push({ text, essential });
  }

  /** Undefined if the server refuses, which is then noted. */
  async attempt<T>(sight: Sight, look: () => Promise<T>): Promise<T | undefined> {
    try {
      return await look();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.status === 403) this.denied.push(sight);
      else this.add(`\`${sight.name}\`: the server answered ${error.status}. Scan again.`, sight.essential);
      return undefined;
    }
  }

  wereDenied(sights: readonly Sight[]): boolean {
    return sights.every((sight) => this.denied.includes(sight));
  }

  /** What stands in the way of an all-clear comes first. */
  outcome(): Pick<Inventory, "unseen" | "partial"> {
    const all = [...this.others];
    if (this.denied.length > 0) {
      const names = this.denied.slice(0, MOST_NAMED).map(({ name }) => `\`${name}\``);
      const more = this.denied.length > MOST_NAMED ? ` and ${this.denied.length - MOST_NAMED} more` : "";
      all.unshift({
        text: `${names.join(", ")}${more}: not allowed. Grant them in this user's ClusterRole; deploy/scan-role.yaml shows how.`,
        essential: this.denied.some(({ essential }) => essential),
      });
    }
    all.sort((a, b) => Number(b.essential) - Number(a.essential));
    return {
      unseen: all.slice(0, MOST_NAMED).map(({ text }) => text),
      partial: all[0]?.essential || undefined,
    };
  }
}

import { InputError } from "../../base/errors.js";
import { shortList } from "../../base/text.js";
import type { Inventory } from "../../model/use.js";
import { Refusal } from "./client.js";

export const noRights = () =>
  new InputError(
    "This user may list nothing across the cluster, so nothing was checked. Apply sigwatch's deploy/scan-role.yaml, and bind it with `kubectl create clusterrolebinding sigwatch-scan --clusterrole=sigwatch-scan --user=NAME` (or `--serviceaccount=NAMESPACE:NAME`).",
  );

const MOST_NAMED = 30;

/** What a scan was not allowed or able to read. */
export class Gaps {
  /** Resources, as RBAC names them. */
  readonly denied: string[] = [];
  private readonly failures: string[] = [];
  private readonly limits: string[] = [];

  /** Something that the scan set out to read and could not. It makes the scan incomplete. */
  addFailure(text: string): void {
    this.failures.push(text);
  }

  /** Something that no scan with these options reads. */
  addLimit(text: string): void {
    this.limits.push(text);
  }

  /** Undefined if the server refuses, which is then recorded as a failure, unless the right is optional. */
  async attempt<T>(name: string, read: () => Promise<T>, isOptional = false): Promise<T | undefined> {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.status === 403 && isOptional)
        this.addLimit(`\`${name}\`: not allowed. deploy/scan-role.yaml grants it.`);
      else if (error.status === 403) this.denied.push(name);
      else this.addFailure(`\`${name}\`: the server answered ${error.status}. Scan again.`);
      return undefined;
    }
  }

  /** Failures come first. */
  outcome(): Pick<Inventory, "unseen" | "partial"> {
    const failures = this.failures.slice(0, MOST_NAMED);
    const denied = this.denied.map((name) => `\`${name}\``);
    if (denied.length > 0)
      failures.unshift(
        `${shortList(denied, MOST_NAMED)}: not allowed. Grant them in this user's ClusterRole; deploy/scan-role.yaml shows how.`,
      );
    return {
      unseen: [...failures, ...this.limits.slice(0, MOST_NAMED)],
      partial: failures.length > 0 || undefined,
    };
  }
}

import type { ApiClient } from "./client.js";

const SERIES = "apiserver_requested_deprecated_apis{";

export interface DeprecatedRequest {
  apiVersion: string;
  plural: string;
  removedIn: string;
}

/** The old APIs that any client has asked this API server for since it started. */
export async function deprecatedRequests(client: ApiClient): Promise<DeprecatedRequest[]> {
  const requests = new Map<string, DeprecatedRequest>();
  for await (const line of client.lines("/metrics")) {
    if (!line.startsWith(SERIES)) continue;
    const labels = [...line.matchAll(/(\w+)="([\w.-]*)"/g)].map(([, name, value]) => [name, value]);
    const { group, version, resource, removed_release: removedIn } = Object.fromEntries(labels);
    if (!removedIn || !group) continue;
    const request = { apiVersion: `${group}/${version}`, plural: resource, removedIn };
    requests.set(`${request.apiVersion} ${resource}`, request);
  }
  return [...requests.values()];
}

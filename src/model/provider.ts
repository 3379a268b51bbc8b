/** The managed services whose calendars are read. */
export const PROVIDERS = ["eks", "gke", "aks"] as const;

export type Provider = (typeof PROVIDERS)[number];

/** The provider that a version's suffix gives away: `v1.30.4-eks-a737599`, `1.29.8-gke.1211000`. */
export function providerOfVersion(version: string): Provider | undefined {
  return PROVIDERS.find((provider) => version.toLowerCase().includes(`-${provider}`));
}

/** One CVE in the official feed. */
export interface Advisory {
  /** `CVE-2023-5528`. */
  id: string;
  title: string;
  url: string;
}

export interface LifecycleFacts {
  advisories: Advisory[];
}

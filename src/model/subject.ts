export type SubjectType =
  | "api"
  | "field"
  | "flag"
  | "gate"
  | "metric"
  | "plugin"
  | "label"
  | "config"
  | "value"
  | "addon"
  | "node"
  | "chart"
  /** Anything else that notes name: `dockershim`, `tf.estimator`. */
  | "name";

/**
 * A thing with a life.
 *
 * | type | name | owner |
 * | --- | --- | --- |
 * | api, config | `batch/v1beta1`, `kubeadm.k8s.io/v1beta2` | the kind |
 * | field | `spec.loadBalancerIP` | the kind; `Pod` for any pod template |
 * | flag | `--cloud-provider` | the program |
 * | plugin | `glusterfs` | `admission`, `volume`, `auth` or `scheduler` |
 * | value | `spec.schedule with TZ or CRON_TZ`, as the table of values names it | the kind or the program |
 * | addon | `cert-manager` | the chart or component whose own version the use has, if any |
 * | chart | its `kubeVersion`: `>=1.25.0-0` | the chart |
 * | node | `kernel`, `Ubuntu 20.04` | none |
 * | gate, metric, label (also an annotation or a taint), name | as users write it | none |
 */
export interface Subject {
  type: SubjectType;
  name: string;
  /** Absent also where a note does not say whose it is. */
  owner?: string;
}

export function subjectKey({ type, name, owner = "" }: Subject): string {
  return `${type} ${owner} ${name}`;
}

export const distinctSubjects = (subjects: readonly Subject[]) => [
  ...new Map(subjects.map((subject) => [subjectKey(subject), subject])).values(),
];

/** A kind in an API version, served or in a config file. */
export const isApi = ({ type }: Subject) => type === "api" || type === "config";

/** A gate's or a kind's name: a capital, and another after a small letter or before two. `WatchList`, `KMSv2`. */
export const CAMEL_CASE = /\b[A-Z](?:[a-z\d]+[A-Z]|[A-Z\d]+[a-z])[A-Za-z\d]*\b/g;

export const camelCaseIn = (text: string): string[] => text.match(CAMEL_CASE) ?? [];

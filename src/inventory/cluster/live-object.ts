/** The fields that a manager has set, as a tree with keys such as `f:spec`. */
export interface FieldSet {
  [field: string]: FieldSet;
}

/** A record of one manager's writes through one API version. */
export interface ManagedFields {
  manager?: string;
  operation: "Apply" | "Update";
  apiVersion: string;
  time?: string;
  subresource?: string;
  fieldsV1?: FieldSet;
}

/** What a scan itself reads of an object that the server sent. */
export interface LiveObject {
  metadata: {
    name: string;
    generateName?: string;
    namespace?: string;
    labels?: Record<string, string>;
    annotations?: Record<string, string>;
    ownerReferences?: { apiVersion: string; kind: string; name: string; controller?: boolean }[];
    managedFields?: ManagedFields[];
  };
  spec?: object;
  data?: Record<string, string>;
  status?: { nodeInfo?: { kubeletVersion?: string } };
}

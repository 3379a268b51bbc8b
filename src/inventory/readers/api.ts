import type { Reader } from "../resource.js";

/** An object's own `apiVersion`. A list kind comes and goes with the kind of its items. */
export const readApi: Reader = ({ apiVersion, kind, isConfig, root }) => [
  {
    subject: {
      type: isConfig ? "config" : "api",
      name: apiVersion.toLowerCase(),
      owner: kind.replace(/(?<=.)list$/i, ""),
    },
    evidence: "apiVersion",
    at: root.get("apiVersion"),
  },
];

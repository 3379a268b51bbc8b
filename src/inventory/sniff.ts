export const MANIFEST_NAME = /\.(?:ya?ml|json)$/i;

/** Azure's templates and Grafana's provisioning have an `apiVersion` too, with a date or a number. */
const OWN_KEY = /\bapi_?version\W?\s*:\s*\W?(?:[\w.-]+\/)?v\d|\b(?:expr|kubelet-arg)\W?\s*:/i;
const TOP_LEVEL_KEYS = [/^\W{0,5}kind\W?:/im, /^\W{0,5}(?:api_?version|metadata|spec)\W?:/im];
const FIRST_LINE = /^[^\s#].*/m;

/** Whether a file in a folder that does not parse was meant for Kubernetes, and not for another program. */
export function looksLikeInput(text: string, name = ""): boolean {
  // A script or a Makefile may print a manifest.
  const isYaml =
    MANIFEST_NAME.test(name) ||
    /^(?:---|\{|(?:apiVersion|kind|groups):)/.test(FIRST_LINE.exec(text)?.[0] ?? "");
  return isYaml && (OWN_KEY.test(text) || TOP_LEVEL_KEYS.every((key) => key.test(text)));
}

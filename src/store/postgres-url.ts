import { InputError } from "../base/errors.js";

const SSL_MODES = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"];

/**
 * Makes pg read `sslmode` as libpq does. By default pg treats every mode as `verify-full`, so the address that a
 * hosting provider prints is refused. `isTlsOptional` is for the caller, since pg never falls back to plain text.
 */
export function withLibpqSsl(url: string): { url: string; isTlsOptional: boolean } {
  const [address, query = ""] = url.split(/\?(.*)/s);
  const parameters = new URLSearchParams(query);
  let mode = parameters.get("sslmode") ?? (parameters.has("ssl") ? undefined : process.env.PGSSLMODE);
  const root = parameters.get("sslrootcert") ?? (mode && process.env.PGSSLROOTCERT);
  // A public CA signs for anyone, so only the host name makes its certificate worth checking.
  if (root === "system" || (mode === "verify-ca" && !root)) mode = "verify-full";
  if (!mode) return { url, isTlsOptional: false };
  // This is pg's own name for it.
  if (mode === "no-verify") mode = "require";
  if (!SSL_MODES.includes(mode)) throw new InputError(`sslmode must be one of ${SSL_MODES.join(", ")}.`);
  // Only these are rewritten, because pg has its own rules for escapes in the rest.
  const rewritten = [
    ...query.split("&").filter((pair) => !/^(sslmode=|uselibpqcompat=|sslrootcert=system$|$)/.test(pair)),
    ...(root && root !== "system" && !parameters.has("sslrootcert")
      ? [`sslrootcert=${encodeURI(root)}`]
      : []),
    `uselibpqcompat=true&sslmode=${mode === "allow" ? "prefer" : mode}`,
  ];
  return { url: `${address}?${rewritten.join("&")}`, isTlsOptional: mode === "allow" || mode === "prefer" };
}

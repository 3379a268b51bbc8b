import { InputError, messageOf } from "../base/errors.js";

export const NO_TLS = "The server does not support SSL connections";
export const READ_ONLY = "25006";
export const LOCK_TIMEOUT = "55P03";

/** Matched against the error's code and message. The codes are Node's and PostgreSQL's. */
const REMEDIES: [RegExp, string][] = [
  [
    /^28000 .*(no encryption|SSL off|insecure)/,
    "The server may require TLS: add ?sslmode=require to the address.",
  ],
  [/^28P01|SASL/, "Check the user name and password in the address."],
  [/^28000/, "Check the user name, and that the server's pg_hba.conf admits this host."],
  [/^3D000/, "Create that database, or correct its name in the address."],
  [/^42501/, "Grant the user CREATE on the schema, and all privileges on sigwatch's tables."],
  [/^25006/, "The server is a standby or is read-only. The address must lead to the primary."],
  [/^53/, "The server has run out of disk space, memory or connections."],
  [/^55P03/, "Another process holds a lock. Try again in a minute."],
  [new RegExp(NO_TLS), "Turn on TLS on the server, or remove sslmode from the address."],
  [/^ERR_TLS_CERT_ALTNAME_INVALID/, "Use the host name in the server's certificate, or sslmode=verify-ca."],
  [
    /^\w*(CERT|UNABLE_TO_VERIFY)/,
    "The server's certificate was not accepted. Set sslrootcert to the file of its CA, or use sslmode=require, which encrypts without verifying.",
  ],
  [/^(ENOENT|EACCES|EISDIR) .*\b(open|read)\b/, "Check the files that sslrootcert, sslcert and sslkey name."],
  [/^(ERR_INVALID_URL| URI malformed)/, "Percent-encode characters such as #, / and ? in the password."],
  [
    /^(E[A-Z_]+|08\w+|57P0\d|25P03) |^ (Connection terminated|timeout|no answer|Client )/,
    "Check that the server is up and that the host and port are right. A running bot reconnects by itself.",
  ],
];

export const codeOf = (error: unknown) => (error as { code?: string } | undefined)?.code ?? "";

/** A fault of the server or the address becomes an `InputError`, so that every command and `status` name it. */
export function withRemedy(error: unknown): unknown {
  const remedy = REMEDIES.find(([pattern]) => pattern.test(`${codeOf(error)} ${messageOf(error)}`))?.[1];
  if (!remedy) return error;
  return new InputError(`PostgreSQL is not available (${messageOf(error)}). ${remedy}`, { cause: error });
}

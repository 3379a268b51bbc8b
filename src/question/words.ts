import { stemmer } from "stemmer";
import { unique } from "../base/collections.js";

/** A word, or an identifier with its separators: `pods`, `batch/v1beta1`, `pod-eviction-timeout`. */
const CHUNK = /[\p{L}\p{N}]+(?:(?:[-_./]+|::)[\p{L}\p{N}]+)*/gu;
const PLAIN_WORD = /^[A-Za-z][a-z]*$/;
const NUMBER = /^v?((\d+\.\d+)(?:\.\d+)*)(?:-[\w.-]+)?$/;
const SEPARATORS = /[-_./:]+/g;
const PATH_SEPARATORS = /[./:]+/;
/** `PVCs` and `IPv6` stay whole; `HTTPProbe` parts before its `P`. */
const CAMEL_JOINT = /[-_]+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z](?!s\b|s[A-Z]|v\d)[a-z])/;
const LONGEST_WORD = 80;

/** Where the stemmer would join different things (container, contain) or miss a form (broke, break). */
const FORMS = new Map(
  [
    "container containers",
    "deployment deployments",
    "informer informers",
    "controller controllers",
    "operator operators",
    "provider providers",
    "generic generics",
    "terminal terminals",
    "add adds added adding",
    "use uses used using",
    "die dies died dying",
    "status statuses",
    "alias aliases",
    "index indexes indices indexed indexing",
    "fail fails failed failing failure failures",
    "panic panics panicked panicking",
    "break breaks broke broken breaking breakage",
    "hang hangs hung hanging",
    "lose loses lost losing loss",
    "leave leaves left leaving",
    "run runs ran running",
    "keep keeps kept keeping",
    "send sends sent sending",
    "take takes took taken taking",
    "write writes wrote written writing",
    "overwrite overwrites overwrote overwritten overwriting",
    "override overrides overrode overridden overriding",
    "choose chooses chose chosen choosing",
    "freeze freezes froze frozen freezing",
    "throw throws threw thrown throwing",
    "build builds built building",
    "child children",
    "slow slower slowly slowness",
    "fast faster",
    "large larger largest",
    "big bigger biggest",
    "small smaller smallest",
    "pv pvs",
    "ip ips",
    "vm vms",
    "lb lbs",
    "id ids",
    "dns",
    "tls",
    "aws",
    "https",
    "windows",
  ].flatMap((line) => {
    const forms = line.split(" ");
    return forms.map((form) => [form, forms[0] as string] as const);
  }),
);

/** The term under which all forms of a lower-case word are indexed. */
export function termOf(word: string): string {
  return FORMS.get(word) ?? (word.length > 3 ? stemmer(word) : word);
}

export function chunksOf(text: string): string[] {
  return text.match(CHUNK) ?? [];
}

/** One spelling for `pod-eviction-timeout`, `PodEvictionTimeout` and `pod_eviction_timeout`. */
export function wholeOf(chunk: string): string {
  return (NUMBER.exec(chunk)?.[1] ?? chunk.replace(SEPARATORS, "")).toLowerCase().slice(0, LONGEST_WORD);
}

export function partsOf(chunk: string): string[] {
  return NUMBER.test(chunk) ? [wholeOf(chunk)] : chunk.split(SEPARATORS).map(wholeOf);
}

/** A chunk's lower-case words: the whole identifier, then each of its segments whole and in parts. */
export function wordsOf(chunk: string): string[] {
  if (PLAIN_WORD.test(chunk)) return [chunk.toLowerCase().slice(0, LONGEST_WORD)];
  const number = NUMBER.exec(chunk);
  if (number) return unique(number.slice(1));
  const segments = chunk.split(PATH_SEPARATORS);
  const words = segments.flatMap((segment) => {
    const parts = segment.split(CAMEL_JOINT).filter(Boolean).map(wholeOf);
    return parts.length > 1 ? [wholeOf(segment), ...parts] : parts;
  });
  return segments.length > 1 ? [wholeOf(chunk), ...words] : words;
}

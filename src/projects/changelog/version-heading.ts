import { wordCount } from "../../derive/markdown/inline.js";
import { dateIn, versionOfDate } from "./dates.js";

export interface VersionHeading {
  version: string;
  /** The first of two versions in one heading. */
  formerly?: string;
  /** What stands before the version, in lower case: `v`, `release`, a project's name, or nothing. */
  prefix: string;
  /** Whether the prefix is more than a word for "version". */
  named: boolean;
  /** What stands after the version. */
  rest: string;
  date?: string;
}

/** `1.2`, `1.2.3-rc.1`, `2.0.0b1`, `2.15.0.post1`, `1.0.0+build.5`. */
export const VERSION = String.raw`\d{1,8}(?:\.\d{1,8}){1,3}(?:[-.]?(?:alpha|beta|rc|pre|preview|dev|post|a|b|c)(?:[-.]?\d{1,8}){0,3}(?![a-z])|-(?!\d{4}-)[a-z\d]{1,30}(?:\.[a-z\d]{1,30}){0,4})?(?:\+[\w.-]{1,30})?`;

const HEADING = new RegExp(String.raw`^(.{0,60}?)(?<![\d.])(${VERSION})(?![\w%]|\.[\dx*])(.*)$`, "i");
const LEADING_DATE = /^\W{0,3}\d{4}(?:[-/]\d\d[-/]\d\d\W{1,4}|\.\d\d\.\d\d, )/;
/** `Changes between 3.0.1 and 3.0.2` is about the second. */
const RANGE_START = /^(?:\w+ )?changes (?:between|from) (?:\S+ ){1,2}(?:and|to) /i;
/** `v1.65.0/v0.159.0` numbers a project's libraries, and then its program. */
const SECOND_VERSION = new RegExp(String.raw`^ ?/ ?v?(?!\d{4}\.|[\d.]+\.\d{4})(${VERSION})`, "i");
const WORD_FOR_VERSION = /^(?:(?:release|version|ver|rel|tag)\W{0,2})?v?\.?$/;
const INTRODUCTION = /^(?:changes|changelog|new|what.s new|release notes|notes) (?:in|for)\b ?/;
/** `Upgrading from 1.2` speaks of a version without being one. */
const ABOUT_A_VERSION =
  /\b(?:since|from|to|with|for|in|of|on|before|after|than|and|upgrad\w*|migrat\w*|support\w*|drop\w*|section|chapter|step|figure|table|licen[cs]e)\b/;

/** Reads `[1.2.0] - 2024-05-01`, `Release 2.15.0`, `v3.5.1 (2021-10-15)`, `2024-05-01, Version 22.1.0` and the like. */
export function versionHeading(title: string): VersionHeading | undefined {
  const [, before, version, rest = ""] =
    HEADING.exec(title.replace(LEADING_DATE, "").replace(RANGE_START, "")) ?? [];
  if (before === undefined || !version) return undefined;
  const prefix = before
    .toLowerCase()
    .replace(/:\w+:|[^\p{L}\p{N}@/.' -]/gu, "")
    .trim();
  const name = prefix.replace(INTRODUCTION, "");
  const named = !WORD_FOR_VERSION.test(name);
  const listsVersions = /^\W{1,4}\d+\.\d/.test(rest) && !dateIn(rest);
  if (named && (wordCount(name) > 4 || ABOUT_A_VERSION.test(name) || listsVersions)) return undefined;
  const second = SECOND_VERSION.exec(rest)?.[1];
  return {
    version: (second ?? version).toLowerCase(),
    formerly: second && version.toLowerCase(),
    prefix,
    named,
    rest: rest.replace(/^\]/, "").trim(),
    date: dateIn(`${LEADING_DATE.exec(title)?.[0] ?? ""} ${rest}`),
  };
}

/** `Version 42`. A whole number is a version only in a changelog that has no dotted ones. */
export function wholeNumberHeading(title: string): VersionHeading | undefined {
  const dotted = title.replace(/^(\[?(?:v|version |release )\d{1,6})\b/i, "$1.0");
  const heading = dotted === title ? undefined : versionHeading(dotted);
  return heading && { ...heading, version: heading.version.replace(".0", "") };
}

/** A project without version numbers heads each release with its date, which then serves as one. */
export function dateHeading(title: string): VersionHeading | undefined {
  const date = /^\W?(?:\d{4}[-/]\d\d[-/]\d\d|\w{1,9} \w{1,9},? \d{4})\W?$/.test(title)
    ? dateIn(title)
    : undefined;
  return date ? { version: versionOfDate(date), prefix: "", named: false, rest: "", date } : undefined;
}

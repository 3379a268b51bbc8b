import { isPrerelease } from "../../model/versions.js";
import { dateIn, versionOfDate } from "../changelog/dates.js";
import { VERSION } from "../changelog/version-heading.js";

export interface Tag {
  version: string;
  /** The part of a monorepo, or the channel, that the tag names beside its version. */
  part?: string;
  /** Whether a date stands in for a version number. */
  dated: boolean;
}

const NUMBERED = new RegExp(String.raw`^(.{0,100}?)[-_/@]?v?(?<![\d.])(${VERSION})$`);
const DATED =
  /^(.{0,100}?)[-_/@.]?v?(?<!\d)((?:19|20)\d\d)[-_]?(\d\d)[-_]?(\d\d)(?:[t_.-]?(\d\d)[-_:]?(\d\d)(?:[-_:]?(\d\d))?z?|[-_.](\d{1,3}))?(?![a-z\d])(.{0,40})$/;
/** `20250422` and `20250422.1.0` are numbers, and sort well as they are. */
const PLAIN_NUMBER = /^v?\d+(?:\.\d+)?$|\d{8}\.\d{1,8}\.\d/;
const DOTTED = /\d\.\d/;

const hyphenated = (text: string) => text.match(/[a-z\d]+/g)?.join("-");

function partOf(prefix: string, repository: string): string | undefined {
  const isWhole = /^(?:release|version|rel|r)?$/.test(prefix) || repository.endsWith(`/${prefix}`);
  return isWhole ? undefined : hyphenated(prefix);
}

function numberedTag(name: string, repository: string): Tag | undefined {
  const [, prefix = "", number] = NUMBERED.exec(name.replace(/^(v?\d+)$/, "$1.0")) ?? [];
  if (!number) return undefined;
  const [version = "", build] = number.split("+");
  return { version, part: partOf(prefix, repository) ?? build, dated: false };
}

function datedTag(name: string, repository: string): Tag | undefined {
  const [, prefix = "", year, month, day, hours, minutes, seconds = "00", count, suffix = ""] =
    DATED.exec(name) ?? [];
  const date = dateIn(`${year}-${month}-${day}`);
  if (!date || PLAIN_NUMBER.test(name) || DOTTED.test(prefix) || /^\W{1,2}v?\d+\.\d/.test(suffix))
    return undefined;
  // The time or count keeps apart the releases of one day.
  const ofTheDay = hours ? `${hours}${minutes}${seconds}` : count;
  const stage = /^\W((?:alpha|beta|rc)\.?\d*)$/.exec(suffix)?.[1];
  return {
    version: `${versionOfDate(date)}${ofTheDay ? `.${ofTheDay}` : ""}${stage ? `-${stage}` : ""}`,
    part: hyphenated(`${partOf(prefix, repository) ?? ""} ${stage ? "" : suffix}`),
    dated: true,
  };
}

/** Undefined for a tag such as `nightly`, which moves and so names no release. */
export function readTag(name: string, repository: string): Tag | undefined {
  const [tag, own] = [name.toLowerCase(), repository.toLowerCase()];
  return datedTag(tag, own) ?? numberedTag(tag, own);
}

export function versionOfTag({ version, part }: Tag, markedPrerelease: boolean): string {
  // The suffix keeps it from stable channels, and its promotion is then a new release to them.
  const staged = markedPrerelease && !isPrerelease(version) ? `${version}-prerelease` : version;
  // The parts of a monorepo can reach the same number.
  return part ? `${staged}+${part}` : staged;
}

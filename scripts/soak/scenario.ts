import type { Bullet } from "../../test/support/upstream.js";

/* What is published and who should hear of it, worked out here without any of the bot's code. */

export type Random = () => number;

export interface Item extends Bullet {
  version: string;
  sigs: string[];
  /** Its SIGs are in no changelog, and arrive in the JSON a day later. */
  lateLabel?: boolean;
  removal?: boolean;
  cve?: string;
}

export interface Day {
  items: Item[];
  /** A CVE that only the feed has. */
  advisory?: string;
}

export interface Audience {
  channel: string;
  /** Absent for no digest; empty for every SIG. */
  sigs?: string[];
  featuresOnly: boolean;
  fromMinor: number;
  deprecations: boolean;
  security: boolean;
}

const SIGS = ["Node", "Storage", "Network", "Apps", "Auth"];
const MINORS = [40, 41, 42];

export const pick = <T>(random: Random, choices: readonly T[]): T =>
  choices[Math.floor(random() * choices.length)];
const someSigs = (random: Random) => [
  ...new Set([pick(random, SIGS), ...(random() < 0.3 ? [pick(random, SIGS)] : [])]),
];

export function audiences(random: Random, count: number): Audience[] {
  return Array.from({ length: count }, (_, number) => {
    const digest = random() < 0.8;
    return {
      channel: `C${number}`,
      sigs: !digest ? undefined : random() < 0.1 ? [] : someSigs(random),
      featuresOnly: random() < 0.15,
      fromMinor: pick(random, [40, 40, 41, 42]),
      deprecations: !digest || random() < 0.3,
      security: random() < 0.3,
    };
  });
}

export function commandsOf({ sigs, featuresOnly, fromMinor, deprecations, security }: Audience): string[] {
  const digest =
    sigs && `subscribe ${sigs.join(", ") || "all"} 1.${fromMinor}+ ${featuresOnly ? "features" : ""}`;
  return [digest, deprecations && "subscribe deprecations", security && "subscribe security"].filter(
    (command) => typeof command === "string",
  );
}

export function releaseDays(random: Random, count: number): Day[] {
  let pr = 10_000;
  const word = () => Math.floor(random() * 36 ** 6).toString(36);
  const prose = () => `Mended ${Array.from({ length: 24 }, word).join(" ")}.`;
  return Array.from({ length: count }, (_, day) => {
    const versions = MINORS.filter((minor) => minor === 42 || random() < 0.6).map(
      (minor) => `1.${minor}.${day + 1}`,
    );
    const version = versions.at(-1) as string;
    const item = (more: Partial<Item> = {}): Item => ({
      pr: pr++,
      version,
      text: prose(),
      sigs: someSigs(random),
      ...more,
    });
    const backport = { text: prose(), sigs: someSigs(random) };
    const cve = `CVE-2031-${1000 + day}`;
    // Every fifth day is large enough for threads.
    const items = [
      ...Array.from({ length: day % 5 === 1 ? 60 : 4 }, () =>
        item({ version: pick(random, versions), heading: random() < 0.4 ? "Feature" : undefined }),
      ),
      ...versions.map((other) => item({ ...backport, version: other })),
      item({ lateLabel: true }),
      item({ removal: true, text: `Removed the \`--${word()}-mode\` flag from the kubelet.` }),
      ...(day % 3 === 0
        ? versions.map((other) => item({ cve, version: other, text: `Fixed ${cve} in a path check.` }))
        : []),
    ];
    return { items, advisory: day % 4 === 2 ? `CVE-2031-${2000 + day}` : undefined };
  });
}

/** Each line is one thing that must arrive exactly once: `C7 digest 10012`, `C7 alert CVE-2031-1000`. */
export function expectations(all: readonly Audience[], days: readonly Day[]): Set<string> {
  const expected = new Set<string>();
  for (const { channel, sigs, featuresOnly, fromMinor, deprecations, security } of all) {
    for (const { items, advisory } of days) {
      if (security && advisory) expected.add(`${channel} alert ${advisory}`);
      for (const item of items) {
        const fitsSig = sigs && (sigs.length === 0 || item.sigs.some((sig) => sigs.includes(sig)));
        const fits =
          fitsSig &&
          Number(item.version.split(".")[1]) >= fromMinor &&
          (!featuresOnly || item.heading === "Feature");
        if (fits) expected.add(`${channel} digest ${item.pr}`);
        if (deprecations && item.removal) expected.add(`${channel} alert ${item.pr}`);
        if (security && item.cve) expected.add(`${channel} alert ${item.cve}`);
      }
    }
  }
  return expected;
}

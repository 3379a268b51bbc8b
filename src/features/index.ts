import { availability } from "./availability/index.js";
import { check } from "./check/index.js";
import { cluster } from "./cluster/index.js";
import { bare, report } from "./commands.js";
import { cves } from "./cves/index.js";
import { deprecationsCommand, digestCommand } from "./digest/command.js";
import type { Feature } from "./feature.js";
import { help } from "./help/index.js";
import { highlights } from "./highlights/index.js";
import { skew } from "./skew/index.js";
import { statusCommand } from "./status/command.js";
import { subscription } from "./subscription/index.js";
import { support } from "./support/index.js";
import { timeline } from "./timeline/index.js";
import { upgrade } from "./upgrade/index.js";

/** All that a message can ask for, besides a search. */
export const FEATURES: Feature[] = [
  availability,

  check,

  cluster,

  { commands: { digest: report(digestCommand), deprecations: report(deprecationsCommand) } },

  cves,

  skew,

  support,

  help,

  highlights,

  { commands: { status: bare((context, { place }) => statusCommand(context, place)) } },

  subscription,

  timeline,

  upgrade,
];

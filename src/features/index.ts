import { addons } from "./addons/index.js";
import { availability } from "./availability/index.js";
import { check } from "./check/index.js";
import { cluster } from "./cluster/index.js";
import { control } from "./control/index.js";
import { cves } from "./cves/index.js";
import { digest } from "./digest/index.js";
import type { Feature } from "./feature.js";
import { fixes } from "./fixes/index.js";
import { help } from "./help/index.js";
import { highlights } from "./highlights/index.js";
import { plan } from "./plan/index.js";
import { sharing } from "./share/index.js";
import { skew } from "./skew/index.js";
import { status } from "./status/index.js";
import { subscription } from "./subscription/index.js";
import { support } from "./support/index.js";
import { timeline } from "./timeline/index.js";
import { upgrade } from "./upgrade/index.js";

/** All that a message can ask for, besides a search. */
export const FEATURES: Feature[] = [
  addons,
  availability,
  check,
  cluster,
  control,
  digest,
  fixes,
  cves,
  skew,
  support,
  help,
  highlights,
  plan,
  sharing,
  status,
  subscription,
  timeline,
  upgrade,
];

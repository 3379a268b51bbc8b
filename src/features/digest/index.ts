import { report } from "../commands.js";
import type { Feature } from "../feature.js";
import { deprecationsCommand, digestCommand } from "./command.js";

export const digest: Feature = {
  commands: { digest: report(digestCommand), deprecations: report(deprecationsCommand) },
};

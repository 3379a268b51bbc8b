import { addonSupportTool } from "./addon.js";
import { checkManifestsTool } from "./check.js";
import { openCvesTool } from "./cves.js";
import { featureStatusTool } from "./feature.js";
import { listChangesTool, searchNotesTool } from "./notes.js";
import { supportDatesTool } from "./support.js";
import { planUpgradeTool } from "./upgrade.js";

export const TOOLS = [
  searchNotesTool,
  listChangesTool,
  featureStatusTool,
  checkManifestsTool,
  planUpgradeTool,
  openCvesTool,
  supportDatesTool,
  addonSupportTool,
];

import type { Reader } from "../resource.js";
import { readAddons } from "./addons.js";
import { readApi } from "./api.js";
import { readChart } from "./chart.js";
import { readContainers } from "./containers.js";
import { readExtraArgs, readInstallerArgs } from "./extra-args.js";
import { readFeatureGates } from "./feature-gates.js";
import { readFields } from "./fields.js";
import { readLabels } from "./labels.js";
import { readMetrics } from "./metrics.js";
import { readNodes } from "./nodes.js";
import { readKubeconfig, readSchedulerPlugins } from "./plugins.js";
import { readValues } from "./values.js";
import { readVolumes } from "./volumes.js";

export const OBJECT_READERS: readonly Reader[] = [
  readApi,
  readContainers,
  readExtraArgs,
  readFeatureGates,
  readFields,
  readValues,
  readVolumes,
  readLabels,
  readMetrics,
  readSchedulerPlugins,
  readKubeconfig,
  readAddons,
  readNodes,
];

/** For YAML and JSON with no `apiVersion` and `kind`. */
export const FILE_READERS: readonly Reader[] = [readMetrics, readInstallerArgs, readChart];

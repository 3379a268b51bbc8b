import type { Feature } from "../feature.js";
import { clusterCommand } from "./command.js";
import { answerInventories } from "./inventories.js";
import { answerReadiness } from "./readiness.js";
import { answerUsage } from "./usage.js";

export const cluster: Feature = {
  commands: { cluster: clusterCommand, clusters: clusterCommand },
  answers: { readiness: answerReadiness, usage: answerUsage, inventories: answerInventories },
};

import type { Rule } from "../finding.js";
import { addonApis } from "./addon-apis.js";
import { addons } from "./addons.js";
import { charts } from "./charts.js";
import { disruptionBudgets } from "./disruption-budgets.js";
import { lifecycle } from "./lifecycle.js";
import { nodes } from "./nodes.js";
import { previewApis } from "./preview-apis.js";
import { schema } from "./schema.js";
import { skew } from "./skew.js";
import { values } from "./values.js";

/** Where two rules find fault with one use, the more serious finding stands, or else the earlier rule's. */
export const RULES: readonly Rule[] = [
  lifecycle,
  schema,
  values,
  previewApis,
  skew,
  nodes,
  addons,
  addonApis,
  disruptionBudgets,
  charts,
];

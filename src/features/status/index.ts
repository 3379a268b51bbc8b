import { bare } from "../commands.js";
import type { Feature } from "../feature.js";
import { statusCommand } from "./command.js";

export const status: Feature = {
  commands: { status: bare((context, { place }) => statusCommand(context, place)) },
};

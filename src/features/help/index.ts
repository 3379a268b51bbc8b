import { splitProject } from "../../question/project.js";
import { bare } from "../commands.js";
import { catalogFor } from "../context.js";
import type { Command, Feature } from "../feature.js";
import { helpReply, sigsReply } from "./reply.js";

const sigs: Command = async (context, _request, words) => {
  const { project, rest } = splitProject(context.projects, words);
  return rest === "" ? sigsReply(await catalogFor(context, project)) : undefined;
};

export const help: Feature = {
  commands: { help: bare(async ({ projects }) => helpReply(projects)), sigs, areas: sigs },
};

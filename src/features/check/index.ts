import { clusterProject } from "../../model/cluster.js";
import type { Project } from "../../model/note.js";
import { catalogFor, clustersOf } from "../context.js";
import type { Feature } from "../feature.js";
import { checkReply } from "./command.js";

export const check: Feature = {
  commands: {
    async check(context, request, words) {
      const project = clusterProject(context.projects) ?? (context.projects[0] as Project);
      return checkReply(await catalogFor(context, project), words, {
        clusters: await clustersOf(context, request),
        files: request.files,
      });
    },
  },
};

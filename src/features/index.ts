import { CLUSTER_PROJECT } from "../model/cluster.js";
import type { Project } from "../model/note.js";
import { checkReply } from "./check/command.js";
import { clusterCommand } from "./cluster/command.js";
import { bare, report } from "./commands.js";
import { catalogFor, clustersOf, projectNamed, splitProject } from "./context.js";
import { deprecationsCommand, digestCommand } from "./digest/command.js";
import type { Feature } from "./feature.js";
import { help } from "./help/index.js";
import { statusCommand } from "./status/command.js";
import { subscription } from "./subscription/index.js";
import { upgradeReply } from "./upgrade/command.js";

/** All that a message can ask for, besides a search. */
export const FEATURES: Feature[] = [
  {
    commands: {
      async check(context, request, words) {
        const project = projectNamed(context.projects, CLUSTER_PROJECT) ?? (context.projects[0] as Project);
        return checkReply(await catalogFor(context, project), words, {
          clusters: await clustersOf(context, request),
          files: request.files,
        });
      },
    },
  },

  { commands: { cluster: clusterCommand, clusters: clusterCommand } },

  { commands: { digest: report(digestCommand), deprecations: report(deprecationsCommand) } },

  help,

  { commands: { status: bare((context, { place }) => statusCommand(context, place)) } },

  subscription,

  {
    commands: {
      upgrade: report(async (context, request, words) => {
        const { project, rest } = splitProject(context, words);
        const clusters = project.name === CLUSTER_PROJECT ? await clustersOf(context, request) : [];
        return upgradeReply(await catalogFor(context, project), rest, { clusters, now: context.clock() });
      }),
    },
  },
];

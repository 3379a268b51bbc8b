import { InputError } from "../base/errors.js";
import { resume } from "../delivery/pause.js";
import { minorsOf } from "../model/catalog.js";
import { KIND_NAMES } from "../model/kinds.js";
import { sigsOf } from "../model/sigs.js";
import { projectNamed } from "../question/project.js";
import { say } from "../reply/reply.js";
import { recordEvent } from "../store/chat-memory.js";
import type { Asker, Chat, Response } from "./chat.js";
import { type Context, catalogFor } from "./context.js";
import { welcomeReply } from "./help/reply.js";
import { clustersAtGlance } from "./home/clusters.js";
import { overview } from "./home/overview.js";
import { rateLimit } from "./rate-limit.js";
import { respond } from "./respond.js";
import { staleWarnings } from "./stale.js";
import { removeSubscriptions, storeInterests } from "./subscription/command.js";
import { withKnownFeatures } from "./subscription/features.js";
import { describedSubscriptions } from "./subscription/list.js";
import { previewOf } from "./subscription/preview.js";

export interface ChatOptions {
  /** For each person. */
  commandsPerMinute?: number;
  /** A failure that is not the asker's fault. */
  onError(error: unknown): void;
}

const MINORS_OFFERED = 8;

export function createChat(context: Context, { commandsPerMinute, onError }: ChatOptions): Chat {
  const { store, projects, clock } = context;
  const admit = commandsPerMinute === undefined ? undefined : rateLimit(commandsPerMinute);

  async function guarded({ place, user }: Asker, work: () => Promise<Response>): Promise<Response> {
    try {
      admit?.(`${place.workspace} ${user}`, clock());
      return await work();
    } catch (error) {
      if (error instanceof InputError) return say(error.message);
      onError(error);
      return say(
        "Something failed inside sigwatch, so that was not done. Try again; if it keeps failing, ask whoever runs sigwatch to read its log and run `sigwatch doctor`.",
      );
    }
  }

  return {
    respond: (request) => guarded(request, () => respond(context, request)),

    subscribe: (asker, chosen, replacing) =>
      guarded(asker, async () => {
        const project = projectNamed(projects, chosen[0]?.project);
        if (!project)
          throw new InputError("Choose at least one SIG or alert of a project that sigwatch reads.");
        const catalog = await catalogFor(context, project);
        const interests = withKnownFeatures(catalog, chosen);
        const response = await storeInterests(context, asker, catalog, interests, replacing);
        return { ...response, blocks: [...response.blocks, ...previewOf(catalog, interests, clock())] };
      }),

    unsubscribe: (asker, id) =>
      guarded(asker, () => removeSubscriptions(context, asker, (subscription) => subscription.id === id)),

    home: async (workspace, channels = new Set()) => ({
      overview: [
        ...(await staleWarnings(context, projects)),
        ...(await clustersAtGlance(context, workspace, channels)),
        ...(await context.catalogs()).flatMap((catalog) => overview(catalog, clock())),
      ],
      subscriptions: await describedSubscriptions(context, workspace),
    }),

    choices: async () => ({
      projects: (await context.catalogs()).map((catalog) => ({
        project: catalog.project,
        sigs: [...sigsOf(catalog).values()].filter(({ current }) => current),
        kinds: KIND_NAMES.filter((kind) => catalog.notes.some((note) => note.kinds.includes(kind))),
        minors: [...minorsOf(catalog)].slice(0, MINORS_OFFERED),
      })),
    }),

    async joined(place) {
      await store.exclusively((db) => resume(db, place, clock()));
      return welcomeReply(projects);
    },

    isFirstDelivery: (workspace, eventId) => recordEvent(store.db, workspace, eventId, clock()),
  };
}

import type { Home } from "../../../features/chat.js";
import { LIMITS } from "../elements.js";
import { type HomeState, homeView } from "../home-view.js";
import { renderView } from "../render.js";
import type { Services } from "./services.js";

/** The home with only the clusters and subscriptions of conversations that this person is in. */
export async function homeOf({ chat, directory }: Services, user: string): Promise<Home> {
  const joined = await directory.conversationsOf(user);
  const home = await chat.home(directory.workspace, joined);
  return {
    ...home,
    subscriptions: home.subscriptions.filter(({ subscription }) => joined.has(subscription.channel)),
  };
}

export async function publishHome(services: Services, user: string, state: HomeState = {}): Promise<void> {
  const { client, replies } = services;
  await replies.orExplain(
    async () => client.views.publish({ user_id: user, view: homeView(await homeOf(services, user), state) }),
    ({ blocks }) =>
      client.views.publish({
        user_id: user,
        view: { type: "home", blocks: renderView(blocks, LIMITS.viewBlocks) },
      }),
  );
}

import type { App, BlockButtonAction } from "@slack/bolt";
import { InputError } from "../../../base/errors.js";
import type { Subscription } from "../../../model/subscription.js";
import { HOME_ACTIONS } from "../home-view.js";
import { openForm } from "./form.js";
import { homeOf, publishHome } from "./home-tab.js";
import type { Services } from "./services.js";

/** The Home tab and its buttons. */
export function listenToHome(app: App, services: Services): void {
  const { chat, directory, replies } = services;

  app.event("app_home_opened", async ({ event }) => {
    if (event.tab === "home") await publishHome(services, event.user);
  });

  function onPress(
    actionId: string,
    work: (press: { user: string; value: string; trigger: string }) => Promise<void>,
  ) {
    app.action<BlockButtonAction>(actionId, async ({ action, body }) => {
      const user = body.user.id;
      await replies.orExplain(
        () => work({ user, value: action.value ?? "", trigger: body.trigger_id }),
        ({ blocks }) => publishHome(services, user, { notice: blocks }),
      );
    });
  }

  onPress(HOME_ACTIONS.page, ({ user, value }) => publishHome(services, user, { page: Number(value) }));
  onPress(HOME_ACTIONS.add, (press) => openForm(services, press));
  onPress(HOME_ACTIONS.edit, (press) =>
    openForm(services, press, () => subscriptionOf(services, press.user, press.value)),
  );
  onPress(HOME_ACTIONS.remove, async ({ user, value }) => {
    const { id, channel } = await subscriptionOf(services, user, value);
    const response = await chat.unsubscribe(directory.asker(user, channel), id);
    await replies.announce(response, channel);
    await publishHome(services, user, { notice: response.blocks });
  });
}

/** Looked up again at each press: the tab may be from before the person left the channel. */
async function subscriptionOf(services: Services, user: string, id: string): Promise<Subscription> {
  const found = (await homeOf(services, user)).subscriptions.find(
    ({ subscription }) => subscription.id === id,
  );
  if (found) return found.subscription;
  throw new InputError(
    "That subscription has been removed, or you are no longer in its channel. Nothing was changed.",
  );
}

import type { App, BlockStaticSelectAction, types } from "@slack/bolt";
import pRetry from "p-retry";
import { InputError } from "../../../base/errors.js";
import type { Response } from "../../../features/chat.js";
import type { Subscription } from "../../../model/subscription.js";
import { paragraph, type Reply } from "../../../reply/reply.js";
import { directMessageWith } from "../directory.js";
import { errorCode } from "../failures.js";
import { contextOf, FORM, formView, noticeView, PROJECT_FIELD, type Submission } from "../form-view.js";
import { publishHome } from "./home-tab.js";
import type { Services } from "./services.js";

/** Opens the form; with `edited`, on that subscription. */
export async function openForm(
  { chat, client, directory, replies }: Services,
  { user, channel, trigger }: { user: string; channel?: string; trigger: string },
  edited?: () => Promise<Subscription>,
): Promise<void> {
  // A trigger lasts three seconds, so it is spent before anything is looked up.
  const opened = await client.views
    .open({ trigger_id: trigger, view: noticeView([paragraph("One moment…")]) })
    .catch((error) => {
      if (errorCode(error) !== "expired_trigger_id") throw error;
      throw new InputError(
        "The form did not open in time. Try again, or type it out: `/k8s subscribe node daily`.",
      );
    });
  const show = (view: types.ModalView) => client.views.update({ view_id: opened.view?.id ?? "", view });
  await replies.orExplain(
    async () => {
      const [choices, zone = "UTC", current] = await Promise.all([
        chat.choices(),
        directory.zoneOf(user),
        edited?.(),
      ]);
      const project = current?.project ?? choices.projects[0]?.project.name;
      if (!project) throw new InputError("The release notes are still being read. Try again in a minute.");
      await show(
        formView(
          choices,
          { project, zone, channel: current?.channel ?? channel, replacing: current?.id },
          current,
        ),
      );
    },
    (explanation) => show(noticeView(explanation.blocks)),
  );
}

export function listenToForm(app: App, services: Services): void {
  const { chat, client, replies } = services;

  app.action<BlockStaticSelectAction>(PROJECT_FIELD, async ({ action, body: { view, user } }) => {
    if (!view) return;
    const context = { ...contextOf(view), project: action.selected_option.value };
    await replies.orExplain(
      async () => client.views.update({ view_id: view.id, view: formView(await chat.choices(), context) }),
      (explanation) => replies.post(explanation, user.id),
    );
  });

  app.view(FORM, async ({ context, body: { user } }) => {
    // The receiver has read the form, and has shown the view with this id over it.
    const { submission, external_id } = context;
    const show = (reply: Reply, outcome: types.ModalView) =>
      // Slack may not have read the acknowledgement yet; or the person has closed the form, and gets a message.
      pRetry(() => client.views.update({ external_id, view: { ...outcome, external_id } }), {
        retries: 2,
        minTimeout: 300,
      }).catch(() => replies.post(reply, user.id));
    await replies.orExplain(
      async () => {
        const response = await save(services, user.id, submission);
        await show(response, {
          ...noticeView([...response.blocks, ...(response.thread ?? [])], "Done"),
          clear_on_close: true,
        });
      },
      (explanation) => show(explanation, noticeView(explanation.blocks, "Back")),
    );
    await publishHome(services, user.id);
  });
}

async function save(
  { chat, client, directory, replies }: Services,
  user: string,
  { channel: chosen, interests, replacing }: Exclude<Submission, { errors: unknown }>,
): Promise<Response> {
  const channel = chosen ?? (await directMessageWith(client, user));
  const [obstacle, joined] = await Promise.all([
    directory.obstacleIn(channel),
    directory.conversationsOf(user),
  ]);
  if (obstacle) throw new InputError(`Nothing was saved. ${obstacle}`);
  if (!joined.has(channel))
    throw new InputError("Nothing was saved: you are not in that channel. Join it, or choose another.");
  const response = await chat.subscribe(directory.asker(user, channel), interests, replacing);
  await replies.announce(response, channel);
  return response;
}

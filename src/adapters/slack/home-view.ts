import type { types } from "@slack/bolt";
import type { Home } from "../../features/chat.js";
import { type Block, bold, paragraph, rich, type Span, sentence } from "../../reply/reply.js";
import { isPersonal } from "./directory.js";
import { button, buttonRow, header, LIMITS, label, smallPrint } from "./elements.js";
import { renderView } from "./render.js";

export const HOME_ACTIONS = { add: "home:add", edit: "home:edit", remove: "home:remove", page: "home:page" };

const PAGE_SIZE = 25;
const BLOCKS_PER_SUBSCRIPTION = 2;
/** The notice, the heading, and the rows above and below the subscriptions. */
const FRAME_BLOCKS = 8;
const NOTICE_BLOCKS = 3;

export interface HomeState {
  page?: number;
  /** The outcome of what the viewer has just done. */
  notice?: Block[];
}

/** `home` holds only the subscriptions that the viewer may see. */
export function homeView(
  { overview, subscriptions }: Home,
  { page = 0, notice = [] }: HomeState,
): types.HomeView {
  const pages = Math.max(1, Math.ceil(subscriptions.length / PAGE_SIZE));
  const current = Math.min(page, pages - 1);
  const shown = subscriptions
    .toSorted((a, b) => a.subscription.channel.localeCompare(b.subscription.channel))
    .slice(current * PAGE_SIZE, (current + 1) * PAGE_SIZE);
  const turn = button(
    current + 1 < pages ? "Next page" : "First page",
    HOME_ACTIONS.page,
    String((current + 1) % pages),
  );
  return {
    type: "home",
    blocks: [
      ...renderView(overview, LIMITS.viewBlocks - FRAME_BLOCKS - PAGE_SIZE * BLOCKS_PER_SUBSCRIPTION),
      { type: "divider" },
      header("Subscriptions in your channels"),
      ...renderView(notice, NOTICE_BLOCKS),
      buttonRow([{ ...button("New subscription", HOME_ACTIONS.add, "new"), style: "primary" }]),
      ...shown.flatMap(subscriptionBlocks),
      ...(shown.length === 0 ? [smallPrint("None yet.")] : []),
      ...(pages > 1 ? [smallPrint(`Page ${current + 1} of ${pages}`), buttonRow([turn])] : []),
    ],
  };
}

function subscriptionBlocks({
  subscription: { id, channel },
  description,
  paused,
}: Home["subscriptions"][number]) {
  const where: Span = isPersonal(channel)
    ? bold("Direct messages")
    : { text: channel, mention: { type: "channel", id: channel } };
  const confirm = {
    title: label("Remove subscription"),
    text: label(description, 300),
    confirm: label("Remove"),
    deny: label("Keep"),
  };
  return [
    ...renderView(
      [
        paragraph(
          where,
          " · ",
          sentence(description),
          paused && rich("\n", bold("Paused:"), " ", sentence(paused)),
        ),
      ],
      1,
    ),
    buttonRow([
      button("Edit", HOME_ACTIONS.edit, id),
      { ...button("Remove", HOME_ACTIONS.remove, id), confirm },
    ]),
  ];
}

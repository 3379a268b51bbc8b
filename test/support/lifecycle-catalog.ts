import { renderText } from "../../src/adapters/terminal/render.js";
import type { Block } from "../../src/reply/reply.js";
import { catalogOf } from "./catalog.js";
import { tables } from "./lifecycle-tables.js";

export const NOW = Date.parse("2023-10-18T12:00:00Z");

export const textOf = (blocks: Block[] = []) => renderText({ summary: "", blocks });

const BACKPORTED = "The kubelet no longer supports the `--slow-start` flag.";

/** Three minors in which a gate, a flag and a metric come and go. */
export const catalog = catalogOf(
  [
    { version: "1.23.0", prs: [1], text: "Added the `drain_wait_seconds` metric." },
    {
      version: "1.23.0",
      prs: [2],
      text: "`batch/v1beta1` CronJob is deprecated and will be removed in v1.24.",
    },
    { version: "1.23.4", prs: [3], text: BACKPORTED, sigs: ["node"] },
    { version: "1.24.0", prs: [3], text: BACKPORTED, sigs: ["node"] },
    {
      version: "1.24.0",
      prs: [4],
      text: "The old runtime plugin was removed.",
      actionRequired: true,
      sigs: ["node"],
    },
    {
      version: "1.24.0",
      prs: [5],
      text: "The `drain_wait_seconds` metric is deprecated in favor of `drain_duration_total_seconds`.",
      sigs: ["cli"],
    },
    { version: "1.25.0", prs: [6], text: "Removed the `drain_wait_seconds` metric.", sigs: ["cli"] },
    { version: "1.25.0", prs: [7], text: "The `batch/v1beta1` API of CronJob is no longer served." },
    { version: "1.25.0", prs: [8], text: "The `QuietDrain` feature gate is now disabled by default." },
    {
      version: "1.25.0",
      prs: [9],
      text: "The `--loud-drain` flag is deprecated and will be removed in v1.26.",
    },
  ],
  tables,
);

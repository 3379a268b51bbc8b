import { expect, it } from "vitest";
import { renderText } from "../../src/adapters/terminal/render.js";
import { helpReply, welcomeReply } from "../../src/features/help/reply.js";
import { sourcesFrom } from "../../src/projects/index.js";

const projectsOf = (sources) => sourcesFrom(sources, {}).map(({ project }) => project);

it.each([helpReply, welcomeReply])("%o leads with clusters, where Kubernetes is read", (reply) => {
  expect(renderText(reply(projectsOf("tensorflow,kubernetes")))).toMatch(/^[^`]*`(\/k8s )?cluster prod/);
  expect(renderText(reply(projectsOf("tensorflow")))).not.toContain("your clusters");
});

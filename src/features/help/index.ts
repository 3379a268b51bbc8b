import { commandFor } from "../../model/sigs.js";
import { splitProject } from "../../question/project.js";
import { bare } from "../commands.js";
import { catalogFor } from "../context.js";
import type { Answerer, Command, Feature } from "../feature.js";
import { asCommand, saying } from "../leads.js";
import { greeting, helpReply, sigsReply } from "./reply.js";

const sigs: Command = async (context, _request, words) => {
  const { project, rest } = splitProject(context.projects, words);
  return rest === "" ? sigsReply(await catalogFor(context, project)) : undefined;
};

const smallTalk = (text: string) => ({ ...saying(text), isSmallTalk: true });
const answerSigs: Answerer = (asked) => asCommand(commandFor(asked.catalog.project, "sigs"))(asked);

export const help: Feature = {
  commands: { help: bare(async ({ projects }) => helpReply(projects)), sigs, areas: sigs },
  answers: {
    help: asCommand("help"),
    sigs: answerSigs,
    greeting: ({ catalog }) => smallTalk(greeting(catalog)),
    search: ({ question }) =>
      question.lacksSubject
        ? smallTalk(
            "I do not know what that refers to. Ask it in full, as in `what replaced PodSecurityPolicy?`.",
          )
        : undefined,
    thanks: () => smallTalk("You're welcome."),
    remark: () => smallTalk("OK. Nothing has changed, and `help` shows what you can ask."),
  },
};

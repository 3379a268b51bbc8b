import { pathToFileURL } from "node:url";
import { InputError } from "../base/errors.js";
import { changelogSource } from "./changelog/index.js";
import { githubReleases } from "./github-releases/index.js";
import { kubernetes } from "./kubernetes/index.js";
import type { Source } from "./source.js";
import { tensorflow } from "./tensorflow/index.js";

const PRESETS: readonly Source[] = [kubernetes, tensorflow];

const NAME = /^[a-z\d][a-z\d._-]{0,39}$/;
const FORMS = `Write a preset (${PRESETS.map(({ project }) => project.name).join(", ")}), NAME=URL-or-path or NAME=github:OWNER/REPO.`;

const refusal = (cause: string) => new InputError(`SIGWATCH_SOURCES: ${cause}`);

/** An address may hold a password, so errors name the project instead. */
function urlOf(name: string, location: string): string {
  if (!/^[a-z][a-z\d+.-]+:/i.test(location)) return pathToFileURL(location).href;
  if (/^(?:https?|file):\/\//i.test(location) && URL.canParse(location)) return new URL(location).href;
  throw refusal(`the address of "${name}" is not an http, https or file URL. ${FORMS}`);
}

function sourceFrom(entry: string, githubToken: string | undefined): Source {
  const [written = "", ...rest] = entry.split("=");
  const name = written.trim().toLowerCase();
  const location = rest.join("=").trim();
  if (!NAME.test(name)) {
    throw refusal(`each entry starts with a name of up to 40 letters, digits, dots and hyphens. ${FORMS}`);
  }
  if (rest.length === 0) {
    const preset = PRESETS.find(({ project }) => project.name === name);
    if (!preset) throw refusal(`"${name}" is no preset. ${FORMS}`);
    return preset;
  }
  if (!location) throw refusal(`"${name}=" names no changelog. ${FORMS}`);
  if (name === kubernetes.project.name) {
    throw refusal(
      '"kubernetes" is the built-in source. Choose another name, or set SIGWATCH_MIRROR to read a copy of it.',
    );
  }
  if (!location.startsWith("github:")) return changelogSource({ name, url: urlOf(name, location) });

  const repository = /^github:([\w-]+\/(?!\.+$)[\w.-]+)$/.exec(location)?.[1];
  if (!repository) throw refusal(`"${name}" names no repository. Write ${name}=github:OWNER/REPO.`);
  return githubReleases({ name, repository, token: githubToken });
}

/** The sources that a `SIGWATCH_SOURCES` value names, in its order. */
export function sourcesFrom(setting: string, { githubToken }: { githubToken?: string }): Source[] {
  const entries = setting.split(",").filter((entry) => entry.trim() !== "");
  if (entries.length === 0) throw refusal(`it names no project. ${FORMS}`);
  const sources = entries.map((entry) => sourceFrom(entry, githubToken));
  const names = sources.map(({ project }) => project.name);
  const repeated = names.find((name, place) => names.indexOf(name) !== place);
  if (repeated) throw refusal(`"${repeated}" is named twice. Give each project its own name.`);
  return sources;
}

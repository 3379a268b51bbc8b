import { existsSync, statSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { InputError } from "../base/errors.js";
import { changelogSource } from "./changelog/index.js";
import { GITHUB_API, githubReleases, withGithubReleases } from "./github-releases/index.js";
import { kubernetes } from "./kubernetes/index.js";
import { PRESETS, type Preset } from "./presets.js";
import type { Source } from "./source.js";

const NAME = /^[a-z\d][a-z\d._-]{0,39}$/;
const FORMS = `Write NAME=URL-or-path, NAME=github:OWNER/REPO or a preset: kubernetes, ${Object.keys(PRESETS).join(", ")}.`;

const refusal = (cause: string) => new InputError(`SIGWATCH_SOURCES: ${cause}`);

function localUrl(path: string): string {
  const isFolder = existsSync(path) && statSync(path).isDirectory();
  return pathToFileURL(isFolder ? `${path}/` : path).href;
}

/** An address may hold a password, so errors name the project instead. */
function urlOf(name: string, location: string): string {
  if (!/^[a-z][a-z\d+.-]+:/i.test(location)) return localUrl(location);
  if (/^file:\/\/\//i.test(location) && URL.canParse(location)) return localUrl(fileURLToPath(location));
  if (/^(?:https?|file):\/\//i.test(location) && URL.canParse(location)) return new URL(location).href;
  throw refusal(`the address of "${name}" is not an http, https or file URL. ${FORMS}`);
}

function sourceAt(name: string, { address, patchesFrom, ...known }: Preset, hasToken: boolean): Source {
  if (!address.startsWith("github:")) {
    const source = changelogSource({ ...known, name, url: urlOf(name, address), hasToken });
    return patchesFrom ? withGithubReleases(source, { name, repository: patchesFrom, hasToken }) : source;
  }
  const repository = /^github:([\w-]+\/(?!\.+$)[\w.-]+)$/.exec(address)?.[1];
  if (!repository) throw refusal(`"${name}" does not name a repository. Write ${name}=github:OWNER/REPO.`);
  return githubReleases({ ...known, name, repository, hasToken });
}

function sourceFrom(entry: string, hasToken: boolean): Source {
  const [written = "", ...rest] = entry.split("=");
  const name = written.trim().toLowerCase();
  const location = rest.join("=").trim();
  if (!NAME.test(name)) {
    throw refusal(`each entry starts with a name of up to 40 letters, digits, dots and hyphens. ${FORMS}`);
  }
  if (rest.length === 0) {
    if (name === kubernetes.project.name) return kubernetes;
    if (!Object.hasOwn(PRESETS, name)) throw refusal(`"${name}" is not a preset. ${FORMS}`);
    return sourceAt(name, PRESETS[name] as Preset, hasToken);
  }
  if (!location) throw refusal(`"${name}=" has no address. ${FORMS}`);
  if (name === kubernetes.project.name) {
    throw refusal(
      '"kubernetes" is the built-in source. Choose another name, or set SIGWATCH_MIRROR to read a copy of it.',
    );
  }
  return sourceAt(name, { title: name, address: location }, hasToken);
}

/** The token goes to GitHub's API and to no other address. */
function withToken(source: Source, token: string | undefined): Source {
  if (!token) return source;
  return {
    ...source,
    documents: (facts) =>
      source
        .documents(facts)
        .map((it) => (it.url.startsWith(GITHUB_API) ? { ...it, authorization: `Bearer ${token}` } : it)),
  };
}

/** The sources that a `SIGWATCH_SOURCES` value names, in its order. */
export function sourcesFrom(setting: string, { githubToken }: { githubToken?: string }): Source[] {
  const entries = setting.split(",").filter((entry) => entry.trim() !== "");
  if (entries.length === 0) throw refusal(`it is empty. ${FORMS}`);
  const sources = entries.map((entry) => withToken(sourceFrom(entry, Boolean(githubToken)), githubToken));
  const names = sources.map(({ project }) => project.name);
  const repeated = names.find((name, place) => names.indexOf(name) !== place);
  if (repeated) throw refusal(`"${repeated}" is named twice. Give each project its own name.`);
  return sources;
}

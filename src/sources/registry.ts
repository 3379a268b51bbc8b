import { InputError } from "../notes/errors.js";
import { kubernetes } from "./kubernetes/index.js";
import type { Source } from "./source.js";

const PRESETS: readonly Source[] = [kubernetes];

/** The sources that a `SIGWATCH_SOURCES` value names. */
export function sourcesFrom(setting: string, _options: { githubToken?: string }): Source[] {
  return setting.split(",").map((entry) => {
    const preset = PRESETS.find(({ project }) => project.name === entry.trim());
    if (!preset) throw new InputError(`SIGWATCH_SOURCES: "${entry}" is no preset.`);
    return preset;
  });
}

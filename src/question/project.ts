import type { Project } from "../model/note.js";

function namePattern({ name, title, aliases = [] }: Project, follows: string): RegExp {
  const names = [name, title, ...aliases].map((word) => word.replace(/[^\p{L}\p{N} -]/gu, "."));
  return new RegExp(`(?<![\\w./-])(?:${names.join("|")})${follows}`, "giu");
}

/** The project that a question names first, in a word of its own or as in `tensorflow::Status`. */
export function projectIn(projects: readonly Project[], text: string): Project | undefined {
  return projects
    .map((project) => ({ project, at: text.search(namePattern(project, "(?![\\w-])")) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at || b.project.name.length - a.project.name.length)[0]?.project;
}

/** Within a project's own notes its name says nothing, except as a part of an identifier. */
export function withoutName(project: Project, text: string): string {
  return text.replace(namePattern(project, "(?:'s)?(?![\\w-]|(?:[./]|::)\\w)"), " ").trim();
}

/** The configured project that this word names. */
export function projectNamed(projects: readonly Project[], word = ""): Project | undefined {
  const name = word.toLowerCase();
  return projects.find((project) => project.name === name || project.aliases?.includes(name));
}

/** Splits a project's name off the start or the end of a command's words. */
export function splitProject(
  projects: readonly Project[],
  words: string,
): { project: Project; named: boolean; rest: string } {
  const [, first, rest = ""] = /^(?:(?:to|from|for|in)\s+)?([^\s,:]+)[\s,:]*(.*)$/is.exec(words) ?? [];
  const leading = projectNamed(projects, first);
  if (leading) return { project: leading, named: true, rest };
  // After a comma it is one more in a list of SIGs: `node, etcd`.
  const [, before = "", last] = /^(.*[^\s,])(?<!\band)\s+(\S+)$/is.exec(words.replace(/\s+/g, " ")) ?? [];
  const trailing = projectNamed(projects, last);
  if (trailing) return { project: trailing, named: true, rest: before.replace(/ (?:for|in|of)$/i, "") };
  return { project: projects[0] as Project, named: false, rest: words };
}

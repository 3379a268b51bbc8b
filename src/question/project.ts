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

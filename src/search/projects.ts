import type { Project } from "../model/note.js";
import type { Shelf } from "./search-index.js";

function namePattern({ name, title, aliases = [] }: Project, follows: string): RegExp {
  const names = [name, title, ...aliases].map((word) => word.replace(/[^\p{L}\p{N} -]/gu, "."));
  return new RegExp(`(?<![\\w./-])(?:${names.join("|")})${follows}`, "giu");
}

/** The projects that a question names, in a word of its own or as in `tensorflow::Status`, first named first. */
export function namedShelves(shelves: readonly Shelf[], text: string): Shelf[] {
  return shelves
    .map((shelf) => ({ shelf, at: text.search(namePattern(shelf.catalog.project, "(?![\\w-])")) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at)
    .map(({ shelf }) => shelf);
}

/** Within a project's own notes its name says nothing, except as a part of an identifier. */
export function withoutName(project: Project, text: string): string {
  return text.replace(namePattern(project, "(?:'s)?(?![\\w-]|(?:[./]|::)\\w)"), " ").trim();
}

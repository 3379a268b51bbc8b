export const IN_MEMORY = "file::memory:";

export function isPostgres(url: string): boolean {
  return /^postgres(ql)?:\/\//i.test(url);
}

/** The file that a `file:` address names. */
export function sqlitePath(url: string): string | undefined {
  return /^file:(?:\/\/(?=\/))?(.+)$/i.exec(url)?.[1];
}

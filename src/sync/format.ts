/**
 * The format of all that is derived from documents: releases, facts and the catalog. Raise it when the
 * same documents would give another result, then run `npm run record-format`. Builds of two formats share a
 * database during a deploy, so a new format may add fields and must keep the meaning of those that exist.
 */
export const FORMAT = 3;

/** Reads the mark on a document, a release or a catalog. What is older is derived again, and what is newer is used as it is. */
export const isOlder = (mark?: string | null): boolean => !(Number(mark) >= FORMAT);

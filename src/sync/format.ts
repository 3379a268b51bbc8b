/**
 * The format of all that is derived from documents: releases, facts, the catalog and its index. Raise it when the
 * same documents would give another result, then run `npm run record-format`. Builds of two formats share a
 * database during a deploy, so a new format may add fields and must keep the meaning of those that exist.
 */
export const FORMAT = 3;

/** Reads the mark on a document or a catalog. Format 1 wrote a hash of its code there. */
export const formatOf = (mark?: string | null): number => (/^\d+$/.test(mark ?? "") ? Number(mark) : 1);

/** What is older is derived again. What is newer is used as it is. */
export const isOlder = (mark?: string | null): boolean => formatOf(mark) < FORMAT;

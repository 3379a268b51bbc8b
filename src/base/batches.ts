/** Keeps a statement well under both databases' limits on parameters. */
const ROWS_PER_STATEMENT = 200;

export function batchesOf<T>(items: readonly T[], size = ROWS_PER_STATEMENT): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, batch) =>
    items.slice(batch * size, (batch + 1) * size),
  );
}

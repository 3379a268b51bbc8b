/** A failure that the person at hand can mend. Its message names the cause and the remedy, and is shown as it is. */
export class InputError extends Error {}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** A failure that the user can fix. Its message names the cause and the remedy, and is shown as it is. */
export class InputError extends Error {}

/** The request is well formed, and no source covers it. */
export class NotKnownError extends InputError {}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

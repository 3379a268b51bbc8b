import { type Kysely, sql } from "kysely";

/** Until now `subject` held the text of a message, which may have had a secret in it. */
export async function clearConversations(db: Kysely<unknown>): Promise<void> {
  await sql`delete from conversations`.execute(db);
}

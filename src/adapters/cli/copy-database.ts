import { sum } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { counted } from "../../reply/reply.js";
import { withRuntime } from "../../server/runtime.js";
import type { Settings } from "../../server/settings.js";
import { copyStore } from "../../store/copy.js";
import { isPostgres, openStore } from "../../store/store.js";

export async function runCopyDatabase(settings: Settings, targetUrl: string): Promise<void> {
  if (isPostgres(settings.databaseUrl) || !isPostgres(targetUrl)) {
    throw new InputError(
      "This copies SQLite into PostgreSQL: set DATABASE_URL to file:PATH and name a postgres:// address.",
    );
  }
  await withRuntime(settings, async ({ store }) => {
    const target = await openStore(targetUrl, "the target address");
    try {
      const rows = sum([...(await copyStore(store, target)).values()]);
      if (rows === 0)
        throw new InputError("The database in DATABASE_URL is empty, so nothing was copied. Check its path.");
      console.log(`Copied ${counted(rows, "row")}. Set DATABASE_URL to the new address and start sigwatch.`);
    } finally {
      await target.close();
    }
  });
}

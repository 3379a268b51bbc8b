import { Command } from "commander";
import type { Catalog } from "../notes/catalog.js";

export function upgradeCommand(_openCatalog: (project?: string) => Promise<Catalog>): Command {
  return new Command("upgrade");
}

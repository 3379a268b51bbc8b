import { cpSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PACKAGES = fileURLToPath(new URL("..", import.meta.resolve("commander")));

/** A copy of the built program for one replica, which can be replaced while it runs. */
export function install(folder: string) {
  cpSync(join(ROOT, "dist"), join(folder, "dist"), { recursive: true });
  for (const name of ["assets", "package.json"]) symlinkSync(join(ROOT, name), join(folder, name));
  symlinkSync(PACKAGES, join(folder, "node_modules"));
  return {
    main: join(folder, "dist/cli/main.js"),
    /** Makes it the build of the next format, which derives everything again. */
    upgrade() {
      const file = join(folder, "dist/sync/format.js");
      const code = readFileSync(file, "utf8");
      const raised = code.replace(/(?<=FORMAT = )\d+/, (format) => String(Number(format) + 1));
      if (raised === code) throw new Error(`${file} names no format.`);
      writeFileSync(`${file}.part`, raised);
      renameSync(`${file}.part`, file);
    },
  };
}

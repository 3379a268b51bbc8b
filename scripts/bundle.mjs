// Most of a small check's time, and a third of a sync's or a question's, went into finding and loading hundreds of modules. So after
// tsc, this replaces each of these entries in dist/ with one file that holds what it needs.
import { readFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const SOURCE = fileURLToPath(new URL("../src", import.meta.url));

/** Of the modules that an entry imports on demand, only these are bundled. The others stay as tsc wrote them. */
const ENTRIES = {
  "cli/main":
    /^(?:adapters\/cli\/check|server\/newest-catalog|inventory\/repository\/(?:folder|ignore-rules))/,
  "adapters/cli/ask": /^store\//,
  "adapters/cli/sync": /^store\//,
  "server/sync-child": /^store\//,
};
/** `instanceof` on these errors must hold between a bundle and the rest, and the soak raises the format in its file. */
const SHARED = ["base/errors.js", "sync/fetcher/result.js", "sync/format.js"];
/** A database's driver is loaded only by those who use that database. */
const DRIVERS = /^(?:libsql|pg)$/;

const inSource = (path) => relative(SOURCE, path).split(sep).join("/");

/** `root` leads from the bundle to dist/. */
const besideDist = (bundled, root) => ({
  name: "beside-dist",
  setup(bundle) {
    bundle.onResolve({ filter: DRIVERS }, ({ path, namespace }) =>
      namespace === "driver" ? { path, external: true } : { path, namespace: "driver" },
    );
    bundle.onLoad({ filter: DRIVERS, namespace: "driver" }, ({ path }) => ({
      contents: `module.exports = require("${path}");`,
    }));
    bundle.onResolve({ filter: /./ }, ({ path, kind, importer, resolveDir }) => {
      if (!importer.startsWith(SOURCE)) return undefined;
      const isOnDemand = kind === "dynamic-import";
      if (!path.startsWith(".")) return isOnDemand ? { path, external: true } : undefined;
      const target = inSource(join(resolveDir, path));
      const isLeftOut = SHARED.includes(target) || (isOnDemand && !bundled.test(target));
      if (isLeftOut) return { path: root + target, external: true };
      return { path: join(SOURCE, target.replace(/js$/, "ts")), sideEffects: target.endsWith("/program.js") };
    });
    // Files are UTF-8 or UTF-16, so iconv-lite never reads its tables of other encodings.
    bundle.onLoad({ filter: /iconv-lite.encodings.tables/ }, () => ({ loader: "empty", contents: "" }));
    // A module finds assets and workers from its own place in dist/.
    bundle.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const place = `new URL("${root}${inSource(path).replace(/ts$/, "js")}", import.meta.url).href`;
      return { loader: "ts", contents: (await readFile(path, "utf8")).replaceAll("import.meta.url", place) };
    });
  },
});

for (const [entry, bundled] of Object.entries(ENTRIES))
  await build({
    entryPoints: [join(SOURCE, `${entry}.ts`)],
    outfile: join(SOURCE, `../dist/${entry}.js`),
    bundle: true,
    // Its default export differs between Node and esbuild.
    external: ["ae-cvss-calculator"],
    platform: "node",
    format: "esm",
    target: "node20",
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
    minifyWhitespace: true,
    lineLimit: 200,
    plugins: [besideDist(bundled, "../".repeat(entry.split("/").length - 1))],
    logLevel: "warning",
  });

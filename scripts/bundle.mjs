// Most of a small check's time went into finding and loading 250 modules. So after tsc, this replaces
// dist/cli/main.js with one file that holds the program's entry and all that `check` needs.
import { readFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const SOURCE = fileURLToPath(new URL("../src", import.meta.url));

/** Of the modules that are imported on demand, only these are bundled. The others stay as tsc wrote them. */
const BUNDLED =
  /^(?:adapters\/cli\/check|server\/newest-catalog|inventory\/repository\/(?:folder|ignore-rules))/;
/** `instanceof InputError` must hold between the bundle and the rest. */
const SHARED = "base/errors.js";

const inSource = (path) => relative(SOURCE, path).split(sep).join("/");

const besideDist = {
  name: "beside-dist",
  setup(bundle) {
    bundle.onResolve({ filter: /./ }, ({ path, kind, importer, resolveDir }) => {
      if (!importer.startsWith(SOURCE)) return undefined;
      const isOnDemand = kind === "dynamic-import";
      if (!path.startsWith(".")) return isOnDemand ? { path, external: true } : undefined;
      const target = inSource(join(resolveDir, path));
      const isLeftOut = target === SHARED || (isOnDemand && !BUNDLED.test(target));
      if (isLeftOut) return { path: `../${target}`, external: true };
      return { path: join(SOURCE, target.replace(/js$/, "ts")), sideEffects: target.endsWith("/program.js") };
    });
    // Files are UTF-8 or UTF-16, so iconv-lite never reads its tables of other encodings.
    bundle.onLoad({ filter: /iconv-lite.encodings.tables/ }, () => ({ loader: "empty", contents: "" }));
    // A module finds assets and workers from its own place in dist/.
    bundle.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const place = `new URL("../${inSource(path).replace(/ts$/, "js")}", import.meta.url).href`;
      return { loader: "ts", contents: (await readFile(path, "utf8")).replaceAll("import.meta.url", place) };
    });
  },
};

await build({
  entryPoints: [join(SOURCE, "cli/main.ts")],
  outfile: join(SOURCE, "../dist/cli/main.js"),
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20",
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  minifyWhitespace: true,
  lineLimit: 200,
  plugins: [besideDist],
  logLevel: "warning",
});

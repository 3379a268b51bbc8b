import { readFileSync } from "node:fs";
import { Command, CommanderError, Option } from "commander";
import { InputError } from "../../base/errors.js";
import { printable } from "../../reply/printable.js";
import { environment, readBotSettings, readSettings } from "../../server/settings.js";

const { version, description } = JSON.parse(
  readFileSync(new URL("../../../package.json", import.meta.url), "utf8"),
);
const settings = () => readSettings(environment());
const openCatalog = async (project?: string) =>
  (await import("../../server/runtime.js")).openCatalog(settings(), project);
const openClusterCatalog = async () =>
  (await import("../../server/newest-catalog.js")).newestCatalog(settings(), (message) =>
    console.error(printable(message)),
  );

const excludeOption = () =>
  new Option("--exclude <glob>", "leave out paths, in .gitignore's syntax; may be repeated").argParser(
    (glob, earlier: string[] = []) => [...earlier, glob],
  );
const FROM_HELP = "the version that runs now: what already holds there does not fail the run";
const ALL_HELP = "list every place of a repeated finding";

// Each command loads its own code, so that `ask` does not wait for Bolt.
const program = new Command("sigwatch")
  .description(description)
  .version(version)
  .showHelpAfterError()
  .exitOverride();

program
  .command("start")
  .description("run the bot in Slack or, with no Slack settings, in this terminal")
  .action(async () => (await import("./start.js")).runStart(await readBotSettings(environment())));

program
  .command("sync")
  .description("fetch and store what is new")
  .action(async () => (await import("./sync.js")).runSync(settings()));

program
  .command("ask")
  .description("answer a question, or one on each line of stdin")
  .argument("[question...]")
  .option("--json", "print a line of JSON for each question")
  // A question is often about a flag.
  .allowUnknownOption()
  .action(async (words, options) => (await import("./ask.js")).runAsk(settings(), words, options));

program
  .command("export")
  .description("print a line of JSON for each note")
  .option("--project <name>", "only this project")
  .option("--release <version>", "only this release, or every release of this minor")
  .action(async (options) => (await import("./export.js")).runExport(settings(), options));

program
  .command("check")
  .description("find what breaks at a Kubernetes version in manifests, configs, env files and dashboards")
  .argument("<files...>", "files, folders of YAML and JSON, or - for standard input")
  .requiredOption("-t, --target <version>", "the Kubernetes version to check against, such as 1.31")
  .option("--from <version>", FROM_HELP)
  .addOption(excludeOption())
  .option("--render", "run helm and kustomize over the charts and kustomizations in folders")
  .option("--all", ALL_HELP)
  .option("--json", "print JSON")
  .addOption(new Option("--sarif", "print SARIF 2.1.0, for GitHub's code scanning").conflicts("json"))
  .addHelpText(
    "after",
    "\nExit status: 1 if something is removed or unsupported, 2 if the check is incomplete, else 0.",
  )
  .action(async (paths, options) =>
    (await import("./check.js")).runCheck(await openClusterCatalog(), paths, options),
  );

const clusterCommand = (name: string) =>
  program
    .command(name)
    .option("--kubeconfig <file>", "by default KUBECONFIG, ~/.kube/config, or the pod's service account")
    .option("--context <name>", "by default the kubeconfig's current one")
    .option("--helm", "read Helm's releases too, which are Secrets");

clusterCommand("scan")
  .description("find what breaks at a Kubernetes version in a live cluster")
  .requiredOption("-t, --target <version>", "the Kubernetes version to check against, such as 1.31")
  .option("--from <version>", FROM_HELP)
  .option("--all", ALL_HELP)
  .option("--json", "print JSON")
  .addOption(new Option("--sarif", "print SARIF 2.1.0").conflicts("json"))
  .addHelpText(
    "after",
    "\nExit status: 1 if something is removed or unsupported, 2 if too little could be seen, else 0.",
  )
  .action(async (options) =>
    (await import("./scan.js")).runScan(await openClusterCatalog(), options, environment()),
  );

clusterCommand("inventory")
  .description("print what a live cluster or some files use, as JSON for `cluster NAME uses`")
  .argument("[files...]", "in place of a cluster: files, folders, or - for standard input")
  .addOption(excludeOption())
  .action(async (paths, options) =>
    (await import("./inventory.js")).runInventory(paths, options, environment()),
  );

program
  .command("upgrade")
  .description("plan an upgrade and list what can break, as Markdown")
  .argument("<from>", "the version you run, such as 1.28 or v1.28.4-gke.100")
  .argument("<to>", "the version you want")
  .option("--provider <name>", "eks, gke or aks: leave out what the provider takes care of")
  .option("--against <files...>", "manifests, folders or an inventory: say what breaks in them")
  .option("--all", "add the whole checklist")
  .option("--sig <names...>", "only these SIGs, or another project's areas")
  .option("--project <name>", "another configured project")
  .option("--json", "print JSON")
  .action(async (from, to, options) =>
    (await import("./upgrade.js")).runUpgrade(await openCatalog(options.project), from, to, options),
  );

program
  .command("mcp")
  .description("answer coding agents, as a Model Context Protocol server on stdio")
  .option("--database <url>", "file:PATH or postgres://…; by default a file in your cache folder")
  .action(async (options) => (await import("../mcp/stdio.js")).runMcp(version, options));

program
  .command("mirror")
  .description("write a mirror for an air-gapped site")
  .argument("<dir>")
  .action(async (folder) => (await import("./mirror.js")).runMirror(settings(), folder));

program
  .command("doctor")
  .description("check settings, Slack, the database and each source")
  .action(async () => (await import("./doctor.js")).runDoctor(environment()));

program
  .command("copy-database")
  .description("copy the SQLite database in DATABASE_URL into an empty PostgreSQL one")
  .argument("<postgres-url>")
  .action(async (url) => (await import("./copy-database.js")).runCopyDatabase(settings(), url));

program
  .command("demo")
  .description("show verdicts, a release day and a runbook for a cluster, on the built-in sample")
  .action(async () => (await import("./demo.js")).runDemo());

// A reader such as `head` may leave before the output ends.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  process.exit(error.code === "EPIPE" ? undefined : 2),
);

try {
  await program.enablePositionalOptions().parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError))
    console.error(error instanceof InputError ? printable(error.message) : error);
  // Exit 1 means "something is removed" to `check`, so no failure may end with it.
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}

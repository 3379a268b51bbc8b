import { IN_MEMORY } from "../../src/store/store.js";
import { corpusFolder, openCatalogs } from "../support.js";
import { evaluateAddons } from "./addons.js";
import { evaluateAlerts } from "./alerts.js";
import { evaluateAvailability } from "./availability.js";
import { evaluateChangelogs } from "./changelogs.js";
import { evaluateChecks } from "./checks.js";
import { evaluateGates } from "./gates.js";
import { evaluateQuestions } from "./questions.js";

const corpus = corpusFolder();
const catalogs = await openCatalogs(IN_MEMORY, process.env.SIGWATCH_SOURCES);
await evaluateQuestions(catalogs, corpus);
await evaluateAvailability(catalogs, corpus);
evaluateAlerts(catalogs[0], corpus);
evaluateGates(catalogs[0]);
await evaluateChecks(catalogs[0], corpus);
evaluateAddons(catalogs[0], corpus);
await evaluateChangelogs(corpus);

import { IN_MEMORY } from "../../src/store/store.js";
import { corpusFolder, openShelves } from "../support.js";
import { evaluateAlerts } from "./alerts.js";
import { evaluateAvailability } from "./availability.js";
import { evaluateChangelogs } from "./changelogs.js";
import { evaluateChecks } from "./checks.js";
import { evaluateGates } from "./gates.js";
import { evaluateQuestions } from "./questions.js";

const corpus = corpusFolder();
const shelves = await openShelves(IN_MEMORY, process.env.SIGWATCH_SOURCES);
await evaluateQuestions(shelves, corpus);
await evaluateAvailability(shelves, corpus);
evaluateAlerts(shelves[0].catalog, corpus);
evaluateGates(shelves[0].catalog);
await evaluateChecks(shelves[0].catalog, corpus);
await evaluateChangelogs(corpus);

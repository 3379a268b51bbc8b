import { sourcesFrom } from "../../src/projects/index.js";
import { sampleFolder } from "../../src/server/sample.js";
import { IN_MEMORY } from "../../src/store/store.js";
import { openCatalogs } from "../support.js";
import { crossValidateIntents, writeIntentModel } from "./intents.js";

// The sample names every SIG, which is all that the lexer needs, so this runs without the corpus.
const [catalog] = await openCatalogs(IN_MEMORY, sourcesFrom("kubernetes", {}), sampleFolder("mirror"));
if (process.argv.includes("--leave-out")) crossValidateIntents(catalog);
else writeIntentModel(catalog);

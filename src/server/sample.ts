import { fileURLToPath } from "node:url";
import { IN_MEMORY } from "../store/store.js";
import { DEFAULT_SOURCES, type Settings } from "./settings.js";

export const SAMPLE_LABEL =
  "[Sample data: a few dozen changes retold by sigwatch, not the full release notes]";

export const sampleFolder = (name: "mirror" | "next-release") =>
  fileURLToPath(new URL(`../../assets/sample/${name}`, import.meta.url));

export const SAMPLE_MANIFEST = new URL("../../assets/sample/prod.yaml", import.meta.url);

/** The sample goes through the real pipeline, into a database that ends with the process. */
export const SAMPLE_SETTINGS: Settings = {
  databaseUrl: IN_MEMORY,
  mirror: sampleFolder("mirror"),
  sources: DEFAULT_SOURCES,
};

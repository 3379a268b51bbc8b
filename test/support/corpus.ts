import { join } from "node:path";

/** The folder of real upstream files, which are not part of the project. Tests that need it skip without it. */
export const corpus = process.env.SIGWATCH_CORPUS;

export const inCorpus = (...path: string[]) => join(corpus ?? "", ...path);

export const CHANGELOG_FOLDER = "raw.githubusercontent.com/kubernetes/kubernetes/master/CHANGELOG";

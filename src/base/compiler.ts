import { setFlagsFromString } from "node:v8";

/** For a process that ends in seconds: V8 spends a sixth of a sync's processor time on inlining that never pays. */
export const compileForShortRun = () => setFlagsFromString("--no-turbo-inlining");

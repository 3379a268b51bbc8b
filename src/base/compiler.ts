import { setFlagsFromString } from "node:v8";

/** For a process that ends in seconds: V8 spends a sixth of a sync's processor time on inlining that never pays. */
export const compileForShortRun = () => setFlagsFromString("--no-turbo-inlining");

/** For a process that runs for weeks: by default, V8 lets the heap grow to four times what is in use before it collects. */
export const keepHeapSmall = () => setFlagsFromString("--heap-growing-percent=10");

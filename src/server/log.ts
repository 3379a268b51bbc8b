import { destination, type Logger, pino } from "pino";

const STDERR = 2;

export const createLogger = (level: string): Logger =>
  pino({ level }, destination({ dest: STDERR, sync: true }));

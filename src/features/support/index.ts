import type { Feature } from "../feature.js";
import { supportDates } from "./dates.js";
import { supportLead } from "./reply.js";

export const support: Feature = {
  answers: { support: (asked) => supportLead(asked.catalog, supportDates(asked), asked.now) },
};

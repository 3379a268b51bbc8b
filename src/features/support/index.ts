import type { Feature } from "../feature.js";
import { supportAnswer, supportDates } from "./dates.js";
import { releaseLead, releasesAsked } from "./releases.js";
import { supportLead } from "./reply.js";

export const support: Feature = {
  answers: {
    support(asked) {
      const dates = supportDates(asked);
      return supportLead(asked.catalog, dates, asked.now, supportAnswer(asked, dates));
    },
    release: (asked) => releaseLead(asked, releasesAsked(asked)),
  },
};

import type { Feature } from "../feature.js";
import { availabilityOf } from "./availability.js";
import { availabilityLead } from "./reply.js";

export const availability: Feature = {
  answers: {
    async availability(asked) {
      const found = await availabilityOf(asked);
      return found && availabilityLead(asked.catalog, found, asked.question.asking);
    },
  },
};

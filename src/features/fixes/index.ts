import type { Feature } from "../feature.js";
import { backportLead, backportOf, fixDescribed } from "./backport.js";
import { regressionsIn, regressionsLead } from "./regressions.js";

export const fixes: Feature = {
  answers: {
    backport(asked) {
      const found = backportOf(asked);
      return found && backportLead(asked.catalog, found, asked.question.asking.claim === "fixed");
    },
    async search(asked) {
      const found = asked.question.asking.claim === "fixed" && (await fixDescribed(asked));
      return found ? backportLead(asked.catalog, found, true) : undefined;
    },
    regressions({ catalog, question, clusters }) {
      const version = (question.versions[0] ?? question.cluster ?? clusters[0])?.version;
      return version && !question.problem
        ? regressionsLead(regressionsIn(catalog, version, question.scope.sigs))
        : undefined;
    },
  },
};

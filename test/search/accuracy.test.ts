import { beforeAll, describe, expect, it } from "vitest";
import { questionSets } from "../../scripts/eval/question-sets.js";
import { outcomesOf, totals } from "../../scripts/eval/questions.js";
import { judged, regress } from "../../scripts/fit/regression.js";
import { choicesIn } from "../../scripts/fit/weights.js";
import { WEIGHTS } from "../../src/search/weights.js";
import { corpusCatalogs } from "../support/catalog.js";
import { corpus } from "../support/corpus.js";

const SLOW = 300_000;

describe.skipIf(!corpus)("on the corpus", () => {
  const sets = (name) => Object.values(questionSets(corpus)[name]).flat();

  it.each([
    ["tuned", { top1: 309, top3: 377, silent: 258 }],
    ["setAside", { top1: 97, top3: 140, silent: 83 }],
  ])(
    "the %s questions keep their accuracy",
    async (name, floors) => {
      const reached = totals(await outcomesOf(await corpusCatalogs(), sets(name)));
      for (const [figure, floor] of Object.entries(floors))
        expect(reached[figure], figure).toBeGreaterThanOrEqual(floor);
    },
    SLOW,
  );

  // A count of right answers hardly moves with one weight. The likelihood of the right answers does.
  describe("the weights", () => {
    /** These move the loss by less than its margin. ranking.test.ts holds `family` and `otherRelease`. */
    const SLIGHT = ["family", "otherRelease", "namesVersion", "asksForStep"];
    const ceilings = { order: 0, answer: 67 };
    let choices: Awaited<ReturnType<typeof choicesIn>>;

    beforeAll(async () => {
      choices = await choicesIn((await corpusCatalogs())[0], sets("tuned"));
      ceilings.order = judged(choices.order, regress(choices.order, Object.keys(WEIGHTS.order))).loss + 3;
    }, SLOW);

    it.each(["order", "answer"])("of the %s still fit, or else `npm run fit` is due", (part) => {
      expect(judged(choices[part], WEIGHTS[part]).loss).toBeLessThan(ceilings[part]);
    });

    it.each(["order", "answer"])("of the %s would not fit with one of them zero", (part) => {
      const fitsWithout = (name) =>
        judged(choices[part], { ...WEIGHTS[part], [name]: 0 }).loss < ceilings[part];
      expect(
        Object.keys(WEIGHTS[part]).filter((name) => !SLIGHT.includes(name) && fitsWithout(name)),
      ).toEqual([]);
    });
  });
});

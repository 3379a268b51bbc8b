import type { Catalog } from "../../src/model/catalog.js";
import { type Glossary, glossary } from "../../src/question/glossary.js";
import type { Labelled } from "../eval/question-sets.js";
import { outcomesOf, totals } from "../eval/questions.js";
import { crossValidate } from "./regression.js";
import { choicesIn, namesIn } from "./weights.js";

function without({ alternatives, lists }: Glossary, section: string) {
  return {
    lists: { ...lists, [section]: new Set() },
    alternatives: new Map(
      [...alternatives].flatMap(([phrase, others]) => {
        const kept = others.filter(({ relation }) => relation !== section);
        return kept.length > 0 ? [[phrase, kept] as const] : [];
      }),
    ),
  };
}

/** Prints the results without each section of the glossary: cross-validated, and as replies under today's weights. */
export async function leaveOutSections(catalog: Catalog, questions: Labelled[]): Promise<void> {
  const used = glossary(catalog.project);
  const whole = { ...used };
  const relations = new Set([...whole.alternatives.values()].flat().map(({ relation }) => relation));
  const rows: Record<string, object> = {};
  for (const section of ["nothing", ...relations, ...Object.keys(whole.lists)]) {
    Object.assign(used, without(whole, section));
    const { order } = await choicesIn(catalog, questions);
    const { top3, silent } = totals(await outcomesOf([catalog], questions));
    rows[`without ${section}`] = { ...crossValidate(order, namesIn(order)), "replies' top3": top3, silent };
  }
  Object.assign(used, whole);
  console.table(rows);
}

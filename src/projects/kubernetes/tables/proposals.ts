import { z } from "zod";
import { sigLabel } from "../../../model/sigs.js";
import { tableDocument } from "./table.js";

const FOLDER = "https://github.com/kubernetes/enhancements/tree/master/keps";

const listSchema = z
  .array(
    z.object({
      kepNumber: z.string(),
      title: z.string(),
      name: z.string(),
      path: z.string().optional(),
      owningSig: z.string(),
      status: z.string().optional(),
      featureGates: z.array(z.object({ name: z.string() })).nullish(),
    }),
  )
  .min(1);

/** Its milestones are plans that nobody corrects, so no stage is taken from it. */
export const proposalList = tableDocument({
  url: "https://storage.googleapis.com/k8s-keps/keps.json",
  title: "list of KEPs",
  refresh: "daily",
  read: (body) => ({
    proposals: listSchema.parse(JSON.parse(body)).map((kep) => ({
      number: Number(kep.kepNumber) || 0,
      title: kep.title,
      url: `${FOLDER}/${encodeURI(kep.path ?? `${kep.owningSig}/${kep.name}`)}`,
      sig: sigLabel(kep.owningSig),
      gates: (kep.featureGates ?? []).flatMap(({ name }) => name.trim() || []),
      isAbandoned: ["withdrawn", "replaced", "rejected"].includes(kep.status ?? "") || undefined,
    })),
  }),
});

import { z } from "zod";
import { addonSupport, addonToJson } from "../../../assessment/addons/support.js";
import { addonTitle } from "../../../assessment/addons/wording.js";
import { NotKnownError } from "../../../base/errors.js";
import { fitSentences } from "../../../features/addons/fit.js";
import { ADDONS, addonCalled } from "../../../model/known-addons.js";
import { minorOf } from "../../../model/versions.js";
import { paragraph, rich } from "../../../reply/reply.js";
import { anyVersion, kubernetesVersion, plainVersion, words } from "../inputs.js";
import { defineTool } from "../tool.js";

export const addonFields = {
  name: z.string(),
  version: z.string().nullable(),
  fit: z.enum(["supported", "too-old", "too-new", "unknown"]),
  moveTo: z.string().nullable().describe("A release of the add-on that lists the target."),
  endOfLife: z.string().nullable(),
};

export const addonSupportTool = defineTool({
  name: "addon_support",
  title: "Whether an add-on fits a version",
  description:
    "Say whether a release of an add-on supports a Kubernetes version, by the add-on's own compatibility table, " +
    "and which release to move to. It also gives the release's end of life and its open CVEs.",
  input: {
    addon: words(100).describe("Such as cert-manager, istio, cilium, ingress-nginx, karpenter or argo-cd."),
    version: anyVersion.describe("The add-on's own version, not its Helm chart's, such as \"1.14.2\"."),
    target: kubernetesVersion.describe('The Kubernetes version, such as "1.33".'),
  },
  fields: { ...addonFields, at: z.string() },
  run({ addon, version, target }, { catalog, now }) {
    const name = addonCalled(addon);
    if (!name) throw new NotKnownError(`The known add-ons are ${Object.keys(ADDONS).join(", ")}.`);
    const at = minorOf(plainVersion(target));
    const support = addonSupport(catalog, name, plainVersion(version), { target: at, now });
    return {
      answered: support.fit !== "unknown",
      lead: [paragraph(fitSentences(catalog, rich(addonTitle(support)), support))],
      fields: { ...addonToJson(support), at },
    };
  },
});

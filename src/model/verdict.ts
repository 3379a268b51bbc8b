import type { Fit } from "./addon.js";
import type { Provider } from "./provider.js";

/** A feature whose gate was retired after it became stable is `stable`. `removed` means that the feature is gone. */
export type FeatureStage = "absent" | "alpha" | "beta" | "stable" | "deprecated" | "removed";

/** The one true answer to a question, as `ask --json` gives it. The reply's first lines say the same in words. */
export type Verdict =
  | { type: "availability"; gate: string; at: string; stage: FeatureStage; onByDefault: boolean }
  /** `affected` holds the ids that are still open at that version. */
  | { type: "cves"; at: string; affected: string[]; moveTo: string | null }
  | {
      type: "addon";
      name: string;
      version: string | null;
      at: string;
      fit: Fit;
      moveTo: string | null;
      endOfLife: string | null;
    }
  | { type: "skew"; supported: boolean }
  /** `endOfLife` is the end of standard support, as `YYYY-MM-DD`. */
  | { type: "support"; provider: Provider | "upstream"; minor: string; endOfLife: string }
  | { type: "upgrade"; from: string; to: string }
  | { type: "highlights"; minor: string };

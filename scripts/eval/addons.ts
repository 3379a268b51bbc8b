import { readFileSync } from "node:fs";
import { join } from "node:path";
import { assess } from "../../src/assessment/assess.js";
import { usesOf } from "../../src/inventory/uses.js";
import type { Catalog } from "../../src/model/catalog.js";

interface ImageCase {
  image: string;
  target: string;
  want: string;
}

/** Runs each image in a Deployment, and names the cases whose fit is not the labelled one. */
export function scoreImages(catalog: Catalog, file: string | URL) {
  const cases: ImageCase[] = JSON.parse(readFileSync(file, "utf8"));
  const wrong = cases.flatMap(({ image, target, want }) => {
    const spec = { template: { spec: { containers: [{ name: "main", image }] } } };
    const uses = usesOf({ apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "main" }, spec });
    const got = assess(catalog, { uses, objects: 1, unseen: [] }, { to: target }).addons[0]?.fit ?? "none";
    return got === want ? [] : { image, target, want, got };
  });
  return { cases: cases.length, wrong };
}

export function evaluateAddons(catalog: Catalog, corpusFolder: string): void {
  const sets = {
    "the corpus": join(corpusFolder, "cases", "addons.json"),
    "our own set": new URL("own-images.json", import.meta.url),
  };
  for (const [title, file] of Object.entries(sets)) {
    const { cases, wrong } = scoreImages(catalog, file);
    const falseSupport = wrong.filter(({ got }) => got === "supported").length;
    console.log(
      `Add-on images of ${title}: ${cases - wrong.length} of ${cases} right, ${falseSupport} falsely supported`,
    );
    for (const { image, target, want, got } of wrong)
      console.log(`  ${image} at ${target}: ${got}, not ${want}`);
  }
}

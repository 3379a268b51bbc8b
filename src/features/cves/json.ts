import type { OpenCve } from "../../model/exposure.js";

export const openCveToJson = ({ cve, fix }: OpenCve) => ({
  id: cve.id,
  title: cve.title ?? null,
  severity: cve.severity ?? null,
  fixedIn: fix ?? null,
  url: cve.url ?? null,
});

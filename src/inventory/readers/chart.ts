import type { Reader } from "../resource.js";

const RANGE = /^[\w\s.,|<>=!~^*+-]{1,200}$/;

/** The range of Kubernetes versions in a Chart.yaml, outside which Helm refuses to install. */
export const readChart: Reader = ({ root }) => {
  const at = root.get("kubeVersion");
  const owner = root.get("name").text;
  const isChart = /^[\w.-]{1,253}$/.test(owner) && root.get("version").text !== "";
  return isChart && RANGE.test(at.text)
    ? [{ subject: { type: "chart", name: at.text.replace(/\s+/g, " "), owner }, evidence: "kubeVersion", at }]
    : [];
};

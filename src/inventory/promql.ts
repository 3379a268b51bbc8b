/** In PromQL, what holds no metric: strings, comments, label lists, ranges and Grafana's variables. */
const NO_METRIC =
  /"(?:\\.|[^"\\])*"?|'[^']*'|`[^`]*`|#.*|\{(?:"(?:\\.|[^"\\])*"|[^{}"])*\}|\[[^[\]]*\]|\$\w+|\b(?:by|without|on|ignoring|group_left|group_right)\s*\([^()]*\)/gi;
/** Other strings are matched too, so that nothing inside a label's value is taken for a name. */
const BY_NAME = /(?:__name__\s*=~?|\{)\s*["']([\w|]+)["']\s*(?=[,}])|"(?:\\.|[^"\\])*"?|'[^']*'|`[^`]*`/g;
/** Kubernetes' metrics have an underscore and no colon, which marks a recording rule. */
const METRIC = /^[a-z][a-zA-Z\d]*_\w{1,150}$/;

const MOST_DEPTH = 50;
const TOKEN = /\bor\b|[\w:.]+(?:\s*\()?|[<>]|[=!]=|[(),]/gi;
const COMPARISON = /^[<>=!]/;

/** One side of an `or`, with all that is in its parentheses. */
interface Operand {
  metrics: string[];
  /** Its tokens, with every metric written alike. */
  shape: string;
  compares: boolean;
}

/** A later side of `or` stands in for an earlier one, unless it is a condition of its own. */
const isFallback = (operand: Operand, earlier?: Operand) =>
  earlier !== undefined && (!operand.compares || operand.shape === earlier.shape);

/** The metrics that an expression depends on, up to the comma or parenthesis that ends it. */
function readExpression(tokens: Iterator<string>, depth = 0): Operand & { end?: string } {
  const whole: Operand = { metrics: [], shape: "", compares: false };
  let first: Operand | undefined;
  for (;;) {
    const operand = readOperand(tokens, depth);
    if (!isFallback(operand, first)) for (const name of operand.metrics) whole.metrics.push(name);
    if (operand.metrics.length > 0) first ??= operand;
    whole.shape += operand.shape;
    whole.compares ||= operand.compares;
    if (operand.end !== "or") return { ...whole, end: operand.end };
  }
}

function readOperand(tokens: Iterator<string>, depth: number): Operand & { end?: string } {
  const operand: Operand = { metrics: [], shape: "", compares: false };
  for (let next = tokens.next(); !next.done; next = tokens.next()) {
    const token = next.value;
    if (/^or$/i.test(token) || (depth > 0 && /^[),]$/.test(token)))
      return { ...operand, end: token.toLowerCase() };
    const isMetric = METRIC.test(token) && !token.startsWith("group_");
    if (isMetric) operand.metrics.push(token);
    operand.shape += isMetric ? "_" : token;
    operand.compares ||= COMPARISON.test(token);
    for (let isOpen = token.endsWith("(") && depth < MOST_DEPTH; isOpen; ) {
      const inner = readExpression(tokens, depth + 1);
      for (const name of inner.metrics) operand.metrics.push(name);
      operand.shape += inner.shape;
      operand.compares ||= inner.compares;
      isOpen = inner.end === ",";
    }
  }
  return operand;
}

/** A selector may name its metric. */
const namesIn = (selector: string) =>
  [...selector.matchAll(BY_NAME)].flatMap(([, names]) => names?.split("|") ?? []).join(" ");

/** The metrics that a query needs. A fallback after `or` is not one of them. */
export function metricsIn(written: string): string[] {
  const query = written
    // Grafana's `label_values(metric, label)` ends in a label.
    .replace(/^(label_values\((?:.*,)?)[^,]*$/s, "$1")
    .replace(NO_METRIC, (part) => ` ${part.startsWith("{") ? namesIn(part) : ""} `);
  return readExpression((query.match(TOKEN) ?? []).values()).metrics;
}

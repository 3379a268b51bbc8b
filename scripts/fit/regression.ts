import { type Signals, weighed } from "../../src/search/signals.js";

/** Options of which one is to be taken. An option's log-odds is its `base` plus its weighed signals. */
export type Choice = { signals: Signals; base: number; isRight: boolean }[];

/** Keeps weights small where the questions say little about them. */
const RIDGE = 0.1;
const STEPS = 15;
const FOLDS = 4;
/** An option less likely than this adds nothing to the curvature, and most options are. */
const NEGLIGIBLE = 1e-3;

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const dot = (a: number[], b: number[]) => a.reduce((total, value, at) => total + value * b[at], 0);

function softmax(odds: number[]): number[] {
  const most = Math.max(...odds);
  const powers = odds.map((value) => Math.exp(value - most));
  const total = sum(powers);
  return powers.map((power) => power / total);
}

/** Gauss-Jordan elimination, in place. The matrix is positive definite, so it needs no pivoting. */
function solve(matrix: number[][], right: number[]): number[] {
  for (const [pivot, pivotRow] of matrix.entries()) {
    for (const [at, row] of matrix.entries()) {
      if (at === pivot) continue;
      const factor = row[pivot] / pivotRow[pivot];
      for (let column = pivot; column < row.length; column++) row[column] -= factor * pivotRow[column];
      right[at] -= factor * right[pivot];
    }
  }
  return right.map((value, at) => value / matrix[at][at]);
}

/** The weights under which the right options are likeliest: softmax regression by damped Newton steps. */
export function regress(choices: Choice[], names: string[]): Signals {
  const solvable = choices.filter((choice) => choice.some(({ isRight }) => isRight));
  const tables = solvable.map((choice) => choice.map(({ signals }) => names.map((name) => signals[name])));
  let weights = names.map(() => 0);
  for (let step = 1; step <= STEPS; step++) {
    const slope = weights.map((weight) => RIDGE * weight);
    const curvature = names.map((_, row) => names.map((_, column) => (row === column ? RIDGE : 0)));
    for (const [number, choice] of solvable.entries()) {
      const rows = tables[number];
      const chances = softmax(rows.map((row, at) => choice[at].base + dot(row, weights)));
      const right = sum(chances.filter((_, at) => choice[at].isRight));
      const mean = names.map((_, a) => rows.reduce((total, row, at) => total + chances[at] * row[a], 0));
      rows.forEach((row, at) => {
        const chance = chances[at];
        const excess = chance - (choice[at].isRight ? chance / right : 0);
        for (let a = 0; a < row.length; a++) {
          slope[a] += excess * row[a];
          if (chance < NEGLIGIBLE) continue;
          for (let b = 0; b < row.length; b++)
            curvature[a][b] += chance * (row[a] - mean[a]) * (row[b] - mean[b]);
        }
      });
    }
    const move = solve(curvature, slope);
    weights = weights.map((weight, at) => weight - Math.min(0.9, step / 6) * move[at]);
  }
  return Object.fromEntries(names.map((name, at) => [name, Number(weights[at].toFixed(2))]));
}

/** How these weights fare. `loss` is the negative log-likelihood, which notices what moves no place. */
export function judged(choices: Choice[], weights: Signals) {
  const result = { top1: 0, top3: 0, loss: 0 };
  for (const choice of choices) {
    const chances = softmax(choice.map(({ signals, base }) => base + weighed(signals, weights)));
    const right = chances.filter((_, at) => choice[at].isRight);
    if (right.length === 0) continue;
    const ahead = chances.filter((chance) => chance > Math.max(...right)).length;
    result.top1 += Number(ahead < 1);
    result.top3 += Number(ahead < 3);
    result.loss -= Math.log(sum(right));
  }
  return result;
}

/** Judges each choice under weights that were fitted without it. */
export function crossValidate(choices: Choice[], names: string[]) {
  const folds = Array.from({ length: FOLDS }, (_, fold) => {
    const others = choices.filter((_, at) => at % FOLDS !== fold);
    return judged(
      choices.filter((_, at) => at % FOLDS === fold),
      regress(others, names),
    );
  });
  const total = (name: "top1" | "top3" | "loss") => Math.round(sum(folds.map((fold) => fold[name])));
  return { top1: total("top1"), top3: total("top3"), loss: total("loss") };
}

import { DateTime } from "luxon";

const NUMERIC = /(?<![\d.])(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)/;
const MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\\.?";
const DAY = "(\\d\\d?)(?:st|nd|rd|th)?";
const MONTH_FIRST = new RegExp(`\\b${MONTH} ${DAY},? (\\d{4})\\b`, "i");
const DAY_FIRST = new RegExp(`\\b${DAY}[ -]${MONTH},?[ -](\\d{4})\\b`, "i");

function isoDate(parts: (string | undefined)[], format: string): string | undefined {
  return DateTime.fromFormat(parts.join(" "), format, { locale: "en", zone: "utc" }).toISODate() ?? undefined;
}

/** The date in a heading, as `YYYY-MM-DD`. `03/04/2024` could be either of two days, and is not read. */
export function dateIn(text: string): string | undefined {
  const numeric = NUMERIC.exec(text);
  if (numeric) return isoDate(numeric.slice(1), "yyyy M d");
  const monthFirst = MONTH_FIRST.exec(text);
  if (monthFirst) return isoDate(monthFirst.slice(1), "MMM d yyyy");
  const dayFirst = DAY_FIRST.exec(text);
  return dayFirst ? isoDate(dayFirst.slice(1), "d MMM yyyy") : undefined;
}

export const withoutDates = (text: string) =>
  text.replace(NUMERIC, "").replace(MONTH_FIRST, "").replace(DAY_FIRST, "");

/** `2024-05-01` gives `2024.5.1`. */
export const versionOfDate = (date: string) => date.split("-").map(Number).join(".");

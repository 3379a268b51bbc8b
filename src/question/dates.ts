import { DateTime } from "luxon";

/** Only forms that mean the same day in every country. */
const WITH_YEAR = ["yyyy-M-d", "yyyy/M/d", "d MMMM yyyy", "d MMM yyyy", "MMMM d yyyy", "MMM d yyyy"];
const WITHOUT_YEAR = ["d MMMM", "d MMM", "MMMM d", "MMM d"];
const MOST_WORDS = 4;

function parsed(text: string, formats: string[]): DateTime | undefined {
  const dates = formats.map((format) => DateTime.fromFormat(text, format, { locale: "en-US", zone: "utc" }));
  return dates.find(({ isValid }) => isValid);
}

/** A day as `YYYY-MM-DD`. One without a year is the next such day, and "end of March" is its last. */
export function readDay(typed: string, now: number): string | undefined {
  const text = typed
    .replace(/(?<=\d)(?:st|nd|rd|th)\b|,|\b(?:the|of)\b/gi, " ")
    .replace(/\s+/g, " ")
    .trim();
  const month = /^end (.+)/i.exec(text)?.[1];
  const exact = month ? parsed(month, ["MMMM yyyy", "MMM yyyy"]) : parsed(text, WITH_YEAR);
  const yearless = month ? parsed(month, ["MMMM", "MMM"]) : parsed(text, WITHOUT_YEAR);
  const today = DateTime.fromMillis(now, { zone: "utc" }).startOf("day");
  const days = exact
    ? [exact]
    : yearless
      ? [0, 1].map((ahead) => yearless.set({ year: today.year + ahead }))
      : [];
  const day = days.map((it) => (month ? it.endOf("month") : it)).find((it) => exact || it >= today);
  return day?.toISODate() ?? undefined;
}

/** The first day that a sentence names. */
export function dayIn(words: readonly string[], now: number): string | undefined {
  for (let start = 0; start < words.length; start++) {
    for (let length = MOST_WORDS; length > 0; length--) {
      const day = readDay(words.slice(start, start + length).join(" "), now);
      if (day && !/^(?:the|of)$/.test(words[start] ?? "")) return day;
    }
  }
  return undefined;
}

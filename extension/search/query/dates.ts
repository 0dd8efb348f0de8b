import { ValueError } from './query.ts';

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const MONTH = `(?:${MONTHS.map((name) => name.slice(0, 3)).join('|')})[a-z]*`;
const DAY = '\\d{1,2}(?:st|nd|rd|th)?';
/** The forms with spaces in them, which a query may hold without quotes. */
export const SPACED_DATE = new RegExp(
  `(?:${DAY}\\.? ${MONTH}\\.?|${MONTH}\\.? ${DAY}),? \\d{4}\\b|\\d{4}-\\d\\d-\\d\\d \\d\\d:[^\\s()"}]+`,
  'iy',
);

const YEAR_FIRST = /^(?<year>\d{4})[-/.](?<month>\d{1,2})[-/.](?<day>\d{1,2})(?:[t ](?<clock>.+))?$/;
const FORMS = [
  YEAR_FIRST,
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)$/,
  new RegExp(`^(?<day>${DAY})\\.?[ -](?<month>${MONTH})\\.?,?[ -](?<year>\\d{4})$`),
  new RegExp(`^(?<month>${MONTH})\\.?[ -](?<day>${DAY}),?[ -](?<year>\\d{4})$`),
];
const YEAR_LAST = /^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})$/;
const CLOCK =
  /^([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:[.,](\d+))?)? ?(z|([+-])([01]\d|2[0-3])(?::?([0-5]\d))?)?$/;
const HINT = 'Write a date as 2026-03-01, 2026/3/1, 1 March 2026 or 2026-03-01T09:30:00Z.';

/** A time without an offset is in the browser's zone. */
export function parseDate(value: string): number {
  const text = value.trim().toLowerCase().replace(/\s+/g, ' ');
  // Gmail's form for an exact time: seconds since 1970.
  if (/^\d{9,10}$/.test(text)) return Number(text) * 1000;
  const parts = FORMS.map((form) => form.exec(text)?.groups).find(Boolean) ?? yearLast(text);
  const year = Number(parts?.year);
  const month = monthIndex(parts?.month ?? '');
  const day = parseInt(parts?.day ?? '');
  const clock = CLOCK.exec(parts?.clock ?? '00:00');
  if (!clock || !(year >= 1000 && month >= 0 && month < 12 && day >= 1 && day <= daysIn(year, month))) {
    throw new ValueError(`"${value}" is not a date.`, HINT);
  }
  const [, hour, minute, second = 0, fraction = '', zone, sign, zoneHours = 0, zoneMinutes = 0] = clock;
  const milliseconds = Number(fraction.padEnd(3, '0').slice(0, 3));
  const fields = [year, month, day, Number(hour), Number(minute), Number(second), milliseconds] as const;
  if (zone === undefined) return new Date(...fields).getTime();
  return (
    Date.UTC(...fields) - (sign === '-' ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes)) * 60_000
  );
}

function yearLast(text: string): Partial<Record<string, string>> | undefined {
  const [, first, second, year] = YEAR_LAST.exec(text) ?? [];
  if (!first || !second) return undefined;
  if (Number(first) > 12) return { year, month: second, day: first };
  if (Number(second) > 12 || Number(first) === Number(second)) return { year, month: first, day: second };
  throw new ValueError(`"${text}" is ambiguous: the day or the month could come first.`, HINT);
}

const monthIndex = (text: string): number =>
  /^\d*$/.test(text) ? Number(text) - 1 : MONTHS.findIndex((name) => name.startsWith(text));

const daysIn = (year: number, month: number): number => new Date(Date.UTC(year, month + 1, 0)).getUTCDate();

const HOURS: Partial<Record<string, number>> = { h: 1, d: 24, w: 7 * 24 };

/** The time that lies an age such as `7d` before `now`. Months and years are those of the calendar. */
export function parseAge(value: string, now: number): number {
  const [, count, word] = /^(\d{1,5}) ?([hdwmy]|(?:hour|day|week|month|year)s?)$/i.exec(value.trim()) ?? [];
  const unit = word?.[0]?.toLowerCase();
  if (!unit) throw new ValueError(`"${value}" is not an age.`, 'Write 12h, 7d, 2w, 3m (months) or 1y.');
  const hours = HOURS[unit];
  if (hours) return now - Number(count) * hours * 3_600_000;
  const date = new Date(now);
  const month = date.getMonth() - Number(count) * (unit === 'y' ? 12 : 1);
  return date.setMonth(month, Math.min(date.getDate(), daysIn(date.getFullYear(), month)));
}

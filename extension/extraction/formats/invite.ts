import ICAL from 'ical.js';
import type { EventTime, Invite } from '../../mail/model.ts';

/** The methods of RFC 5546 by which those invited answer. */
const ANSWERS = ['REPLY', 'COUNTER', 'REFRESH', 'DECLINECOUNTER'];

/** How far a zone that the browser knows is ahead of UTC at an instant. It throws for any other zone. */
function offsetIn(timeZone: string, instant: number): number {
  const name = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }).format(instant);
  const [, sign = '+', hours = '0', minutes = '0'] = /GMT([+-])(\d+):(\d+)/.exec(name) ?? [];
  return Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

/** A file should define the zones that it names, but many leave out those with a well-known name. */
function eventTime(time: ICAL.Time, zone: unknown): EventTime {
  if (time.isDate) return time.toString();
  if (time.zone !== ICAL.Timezone.localTimezone) return time.toUnixTime() * 1000;
  if (typeof zone !== 'string') return time.toString();
  try {
    const wall = Date.parse(`${time.toString()}Z`);
    return wall - offsetIn(zone, wall - offsetIn(zone, wall));
  } catch {
    return time.toString();
  }
}

function timesOf(entry: ICAL.Component): Pick<Invite, 'start' | 'end'> {
  const [first, last] = [entry.getFirstProperty('dtstart'), entry.getFirstProperty('dtend')];
  if (!first) return { start: null, end: null };
  const { startDate, endDate } = new ICAL.Event(entry, { exceptions: [] });
  const start = eventTime(startDate, first.getParameter('tzid'));
  // The end of an all-day event is written as the day after it.
  if (endDate.isDate)
    return {
      start,
      end: endDate.compare(startDate) > 0 ? endDate.clone().adjust(-1, 0, 0, 0).toString() : start,
    };
  const hasEnd = last !== null || entry.hasProperty('duration');
  return { start, end: hasEnd ? eventTime(endDate, (last ?? first).getParameter('tzid')) : null };
}

/** The first event of a calendar file. Null for an answer, or a file without events. It throws if it cannot parse. */
export function inviteIn(text: string): Invite | null {
  const parsed = ICAL.parse(text.trim()) as unknown[];
  const calendar = new ICAL.Component((typeof parsed[0] === 'string' ? parsed : parsed[0]) as unknown[]);
  const method = String(calendar.getFirstPropertyValue('method')).toUpperCase();
  const entries = calendar.getAllSubcomponents('vevent');
  // A series goes before its changed occurrences.
  const entry = entries.find((each) => !each.hasProperty('recurrence-id')) ?? entries[0];
  if (!entry || ANSWERS.includes(method)) return null;
  const value = (name: string): string => String(entry.getFirstPropertyValue(name) ?? '');
  const isCancelled = method === 'CANCEL' || value('status').toUpperCase() === 'CANCELLED';
  const isRevised = method === 'REQUEST' && Number(value('sequence')) > 0;
  return {
    title: value('summary') || null,
    ...timesOf(entry),
    kind: isCancelled ? 'cancellation' : isRevised ? 'update' : 'request',
  };
}

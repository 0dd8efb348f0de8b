import ICAL from 'ical.js';
import { formatAddress } from '../../mail/address.ts';
import type { FileText } from '../extraction.ts';

const ENTRIES = new Map(Object.entries({ vevent: 'Event', vtodo: 'Task', vjournal: 'Note' }));
/** The properties that a person is shown, in order. The rest is for calendar programs. */
const FIELDS = Object.entries({
  dtstart: 'Start',
  dtend: 'End',
  duration: 'Duration',
  due: 'Due',
  rrule: 'Repeats',
  rdate: 'Also on',
  exdate: 'Except on',
  'recurrence-id': 'Changes the occurrence of',
  status: 'Status',
  location: 'Location',
  url: 'Link',
  conference: 'Conference',
  'x-google-conference': 'Conference',
  'x-microsoft-skypeteamsmeetingurl': 'Conference',
  organizer: 'Organizer',
  attendee: 'Attendee',
  categories: 'Categories',
  attach: 'Attachment',
  comment: 'Comment',
  description: 'Description',
});

function parameter(property: ICAL.Property, name: string): string {
  const value: unknown = property.getParameter(name);
  return typeof value === 'string' ? value : '';
}

function formatTime(time: ICAL.Time, property: ICAL.Property): string {
  if (time.isDate) {
    if (property.name !== 'dtend') return `${time.toString()} (all day)`;
    // The end of an all-day event is written as the day after it.
    return `${time.clone().adjust(-1, 0, 0, 0).toString()} (last day)`;
  }
  const zone = parameter(property, 'tzid');
  if (zone === '') return time.toString();
  const offset = time.zone.component ? ICAL.UtcOffset.fromSeconds(time.utcOffset()).toString() : '';
  return `${time.toString()}${offset} (${zone})`;
}

function formatPerson(address: string, property: ICAL.Property): string {
  const person = formatAddress({ name: parameter(property, 'cn'), email: address.replace(/^mailto:/i, '') });
  const notes = [
    parameter(property, 'partstat'),
    parameter(property, 'role') === 'OPT-PARTICIPANT' ? 'optional' : '',
  ]
    .filter(Boolean)
    .join(', ');
  return notes === '' ? person : `${person} (${notes.toLowerCase()})`;
}

function formatProperty(property: ICAL.Property): string {
  const values = property.getValues().map((value: unknown) => {
    if (value instanceof ICAL.Time) return formatTime(value, property);
    if (value instanceof ICAL.Binary) return '(an embedded file)';
    return property.type === 'cal-address' ? formatPerson(String(value), property) : String(value).trim();
  });
  return values.join(', ');
}

function describe(calendar: ICAL.Component): string[] {
  const entries = calendar.getAllSubcomponents().flatMap((entry) => {
    const title = ENTRIES.get(entry.name);
    if (!title) return [];
    const lines = FIELDS.flatMap(([name, label]) =>
      entry
        .getAllProperties(name)
        .map(formatProperty)
        .filter(Boolean)
        .map((value) => `${label}: ${value}`),
    );
    return [[`${title}: ${String(entry.getFirstPropertyValue('summary') ?? '')}`, ...lines].join('\n')];
  });
  const method = calendar.getFirstPropertyValue('method');
  return method && entries.length > 0 ? [`Method: ${String(method)}`, ...entries] : entries;
}

/** An invitation as labelled lines. One that does not parse is still text, and is given as that. */
export function readCalendar(source: FileText): FileText {
  let blocks: string[];
  try {
    const parsed = ICAL.parse(source.text.trim()) as unknown[];
    const calendars = (typeof parsed[0] === 'string' ? [parsed] : parsed) as unknown[][];
    blocks = calendars.flatMap((calendar) => describe(new ICAL.Component(calendar)));
  } catch {
    blocks = [];
  }
  const text = blocks.length > 0 ? blocks.join('\n\n') : source.text.replace(/\r?\n[ \t]/g, '');
  return { text, omissions: source.omissions };
}

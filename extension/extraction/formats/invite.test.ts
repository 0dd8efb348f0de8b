import { expect, it } from 'vitest';
import { inviteIn } from './invite.ts';

const ZONE = `BEGIN:VTIMEZONE
TZID:W. Europe Standard Time
BEGIN:STANDARD
DTSTART:16010101T030000
TZOFFSETFROM:+0200
TZOFFSETTO:+0100
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10
END:STANDARD
BEGIN:DAYLIGHT
DTSTART:16010101T020000
TZOFFSETFROM:+0100
TZOFFSETTO:+0200
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3
END:DAYLIGHT
END:VTIMEZONE`;
const file = (...events: string[]) =>
  `BEGIN:VCALENDAR\n${ZONE}\n${events.map((event) => `BEGIN:VEVENT\n${event}\nEND:VEVENT\n`).join('')}END:VCALENDAR`;
const at = Date.parse;

it.each([
  [
    'DTSTART;TZID=W. Europe Standard Time:20260610T090000\nDURATION:PT1H',
    at('2026-06-10T07:00Z'),
    at('2026-06-10T08:00Z'),
  ],
  [
    'DTSTART;TZID=America/New_York:20260308T013000\nDTEND;TZID=Asia/Kolkata:20260309T090000',
    at('2026-03-08T06:30Z'),
    at('2026-03-09T03:30Z'),
  ],
  ['DTSTART;TZID=Nowhere:20260610T090000', '2026-06-10T09:00:00', null],
  ['DTSTART:20260610T090000', '2026-06-10T09:00:00', null],
  ['DTSTART;VALUE=DATE:20260610', '2026-06-10', '2026-06-10'],
  ['DTSTART;VALUE=DATE:20260610\nDTEND;VALUE=DATE:20260610', '2026-06-10', '2026-06-10'],
  ['SUMMARY:Undated', null, null],
])('reads the times of %j', (event, start, end) => {
  expect(inviteIn(file(event))).toMatchObject({ start, end });
});

it('takes a series before its changed occurrence, and nothing from a file without events', () => {
  expect(inviteIn(file('SUMMARY:Once\nRECURRENCE-ID:20260610T090000Z', 'SUMMARY:Weekly'))?.title).toBe(
    'Weekly',
  );
  expect(inviteIn(file())).toBeNull();
});

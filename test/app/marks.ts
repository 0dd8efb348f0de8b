import { Flag } from '../../extension/store/flags.ts';
import type { Rig } from './rig.ts';

export const calendar = (method: string, ...lines: string[]) =>
  [
    'BEGIN:VCALENDAR',
    'VERSION:2.0',
    `METHOD:${method}`,
    'BEGIN:VEVENT',
    'UID:1',
    ...lines,
    'END:VEVENT',
    'END:VCALENDAR',
    '',
  ].join('\r\n');

export const TIMES = ['DTSTART:20260610T090000Z', 'DTEND:20260610T103000Z'];

/** A mail with a calendar part that has no name, as Outlook sends it. */
export const invitation = (subject: string, method = 'REQUEST', lines = TIMES) => ({
  subject,
  text: 'See you there.',
  attachments: [
    { name: '', type: 'text/calendar', content: calendar(method, `SUMMARY:${subject}`, ...lines) },
  ],
});

export const NEWSLETTER = {
  subject: 'Letter',
  from: 'letter@news.example.org',
  text: 'Sow beans.',
  listId: 'The Letter <Letter.News.example.org>',
  headers: {
    'List-Unsubscribe':
      '<mailto:leave@news.example.org>,\r\n <https://news.example.org/leave?u=7>, <javascript:alert(1)>',
  },
};

/** The subjects of the messages that have a flag, in order. */
export async function subjectsWith(rig: Rig, flag: keyof typeof Flag, address = 'me@example.com') {
  const { cache } = rig.app.accounts.get(address);
  const rows = await cache.rows([...cache.columns.keysWith(Flag[flag]).keys()]);
  return rows.map((row: any) => row.headers.subject).sort();
}

export const read = async (rig: Rig, subject: string, args: object = {}) =>
  (await rig.call('read_message', { message_id: await rig.idOf(subject), ...args })).message;

/** Those of `bulk`, `list_id` and `invite` that a tool calls unknown, for each account. */
export async function unknownMarks(rig: Rig, tool = 'search_emails') {
  const { sync_trust } = await rig.call(tool, { limit: 0 });
  return sync_trust.map(({ unknown_fields = [] }) =>
    unknown_fields.filter((name) => ['bulk', 'list_id', 'invite'].includes(name)),
  );
}

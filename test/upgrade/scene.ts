import { mailboxOf, type Rig } from '../app/rig.ts';
import { Mailbox } from '../webmail/index.ts';

/** The mail behind every recorded release. Add to it only together with a new recording. */
export function signInToScene(rig: Rig) {
  const gmail = mailboxOf(
    {
      subject: 'Plan',
      messageId: '<a@x>',
      from: 'Ada Byron <ada@example.org>',
      text: 'Café at nine. 阿里云',
      labels: ['Inbox', 'Work', 'Starred', 'Unread'],
    },
    {
      subject: 'Re: Plan',
      messageId: '<b@x>',
      inReplyTo: '<a@x>',
      from: 'me@example.com',
      text: 'Agreed.\n\nOn 1 May 2026, Ada wrote:\n> Café at nine.',
      labels: ['Sent'],
    },
    {
      subject: 'Sums',
      messageId: '<c@x>',
      text: 'Your verification code is 482913',
      attachments: [{ name: 'sums.csv', type: 'text/csv', content: 'pens,42' }],
    },
    { subject: 'Hidden', text: 'Not for agents', labels: ['Private'] },
  );
  const outlook = new Mailbox('me@example.org');
  outlook.addParsed({ subject: 'Roof plan', messageId: '<d@x>', cc: 'bo@example.net', text: 'Never stored' });
  rig.signIn('gmail', gmail);
  rig.signIn('outlook', outlook);
  return { gmail, outlook };
}

/** Answers that rest on every table, less what depends on the moment or the time zone. */
export async function answersOf(rig: Rig) {
  const [attachment] = (await rig.call('read_message', { message_id: '<c@x>' })).message.attachments;
  const answers = [
    await rig.call('list_folders'),
    await rig.call('search_emails', { query: '"cafe at" 阿里 is:starred' }),
    await rig.call('search_emails_metadata', { query: 'pla*', sort: 'oldest', count_by: 'domain' }),
    await rig.call('read_thread', { message_ids: ['<a@x>', '<c@x>'] }),
    await rig.call('get_email_metadata', { message_id: '<d@x>' }),
    await rig.call('read_attachment', { attachment_ids: [attachment.attachment_id] }),
  ];
  const passing = ['sync_trust', 'warnings', 'thread_chars', 'snippet'];
  return JSON.parse(JSON.stringify(answers), (key, value) =>
    passing.includes(key) ? undefined : key.endsWith('_at') && value ? Date.parse(value) : value,
  );
}

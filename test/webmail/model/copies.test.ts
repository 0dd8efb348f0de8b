import { expect, test } from 'vitest';
import { wholeHtml } from '../gmail/body.ts';
import { Mailbox, syntheticMailbox, syntheticRareWord, Webmail } from '../index.ts';
import { gmailClient, outlookClient, shape } from '../test-client.ts';
import { MailCopy, Wording } from './copies.ts';
import { mailOf, rawOf } from './make-mail.ts';
import { parseMail } from './parse-mail.ts';

const wording = new Wording((word) => Number(word === 'quince'));
const picture = { name: 'a.png', type: 'image/png', content: 'png', inline: true, contentId: 'a' };

test.each([
  { text: 'A quince <tree>\n> Which Quince?\n-- \nAda\n' },
  { html: '<p>A quince</p><blockquote type="cite">Which Quince?</blockquote>' },
  { html: '<p>A quince <img src="cid:a"></p>', attachments: [picture] },
  { text: 'A quince and a pear\n'.repeat(6000) },
])('both webmails serve a copy as they serve the same mail held whole, case %#', async (fields) => {
  const original = mailOf({ subject: 'On the quince', inReplyTo: 'earlier@example.org', ...fields });
  const copy = new MailCopy(original, 11, original.date, wording);
  expect(copy.subject).toBe('On the quinceqb');
  const { from, to, subject, date, messageId, inReplyTo, text, html } = copy;
  const whole = mailOf({ ...fields, from, to, subject, date, messageId, inReplyTo, text, html });

  const replies = [];
  for (const mail of [copy, whole]) {
    const mailbox = new Mailbox();
    const message = mailbox.insert(mail);
    const webmail = new Webmail({ now: () => 0 });
    const [gmail, outlook] = [webmail.addGmail(mailbox), webmail.addOutlook(mailbox)];
    expect(wholeHtml(gmail.bodyOf(message))).toContain('A quinceqb');
    replies.push([
      await gmailClient(webmail, gmail).fetch(message.thread.webId),
      await outlookClient(webmail, outlook).items([outlook.ids.item(message)], shape(['Body', 'Preview'])),
      (await parseMail(rawOf(message))).key,
    ]);
  }
  expect(replies[0]).toEqual(replies[1]);
});

test('a synthetic mailbox has threads, folders and rare words, and can be changed', () => {
  const mailbox = syntheticMailbox(1000);
  const { messages } = mailbox;
  expect(new Set(messages.map(({ thread }) => thread)).size).toBe(600);
  const holding = (word) => messages.filter(({ text }) => text.split(/\W+/).includes(word));
  expect(holding(syntheticRareWord())).toEqual([messages[0]]);
  expect(holding(syntheticRareWord(7))).toEqual([messages[700]]);

  mailbox.move(messages[700], 'Trash');
  mailbox.remove(messages[0]);
  const reply = mailbox.addParsed({ inReplyTo: messages[502].messageId });
  expect(reply.thread).toBe(messages[500].thread);
  expect(mailbox.expected('gmail').folders.filter(({ total }) => total > 0)).toMatchObject([
    { name: 'Inbox', total: 599, unread: 200 },
    { name: 'Trash', total: 1 },
    { name: 'Projects', total: 200 },
  ]);
});

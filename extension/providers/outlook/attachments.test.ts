// Where GetAttachment is refused.
import { expect, it } from 'vitest';
import { firstMessage, mailboxOf, syncedRig } from '../../../test/outlook/rig.ts';
import { makeMail, type MailFields } from '../../../test/webmail/index.ts';
import { ProviderError } from '../errors.ts';

async function rigWith(attachments: MailFields['attachments'], options = {}) {
  const mailbox = mailboxOf(0);
  mailbox.addParsed({ subject: 'It', attachments });
  const rig = await syncedRig(mailbox, options);
  rig.webmail.harsh = true;
  const message = rig.bySubject('It');
  const readAll = async (context = rig.context) => {
    const { found } = await rig.source.details([message], true, context);
    const texts = [];
    for (const { locator } of found[0].content!.attachments)
      texts.push(Buffer.from(await rig.source.attachment(message, locator, context)).toString());
    return texts;
  };
  return { rig, readAll };
}

const twins = (...contents: string[]) => contents.map((content) => ({ name: 'twin.pdf', content }));
const NO_SOURCE = { status: 400 };

it('tells namesakes apart, and finds files whose name Exchange made up', async () => {
  const mail = Buffer.from(makeMail({ subject: 'Inner' })).toString();
  const { rig, readAll } = await rigWith([
    ...twins('one', 'two'),
    { name: '', type: 'image/png', content: 'nameless' },
    { name: '', type: 'message/rfc822', content: mail },
  ]);
  expect(await readAll()).toEqual(['one', 'two', 'nameless', mail]);
  expect(rig.sent.map(({ url }) => url).join()).not.toContain('attachments.office.net');
});

it('goes by size where Outlook lists namesakes in another order than the source', async () => {
  const long = 'x'.repeat(1000);
  const { rig, readAll } = await rigWith(twins(long, 'short'));
  rig.tamper = (_action, json) => void firstMessage(json).Items[0].Attachments?.reverse();
  expect(await readAll()).toEqual(['short', long]);
});

it("turns to the page's download host, with its own token alone, when the source cannot be had", async () => {
  const { rig, readAll } = await rigWith(twins('one', 'two'));
  rig.intercept = (_action, { body }) => (body?.includes('IncludeMimeContent') ? NO_SOURCE : undefined);
  expect(await readAll()).toEqual(['one', 'two']);
  expect(Object.keys(rig.sent.at(-1)!.headers!)).toEqual(['x-token']);
  rig.intercept = undefined;
  const http: typeof rig.http = (request) =>
    request.body?.includes('IncludeMimeContent')
      ? Promise.reject(new ProviderError('too_large', 'Too large.'))
      : rig.http(request);
  expect(await readAll({ ...rig.context, http })).toEqual(['one', 'two']);
});

it.each([{ personal: true }, { host: 'outlook.office365.us' }])(
  'sends nothing of %j there',
  async (options) => {
    const { rig, readAll } = await rigWith(twins('one'), options);
    rig.intercept = (_action, { body }) => (body?.includes('IncludeMimeContent') ? NO_SOURCE : undefined);
    await expect(readAll()).rejects.toThrow('status 400');
    expect(new Set(rig.sent.map(({ url }) => new URL(url).host)).size).toBe(1);
  },
);

import { readFileSync } from 'node:fs';
import { DomUtils, parseDocument } from 'htmlparser2';
import { describe, expect, it } from 'vitest';
import { hasSharedData, sharedData } from '../shared-data.ts';
import { Mailbox, sampleMailboxes, Webmail } from './index.ts';
import { gmailClient, jsonOf, outlookClient, shape, textOf, typed } from './test-client.ts';

const recorded = (path: string) => JSON.parse(readFileSync(sharedData(path), 'utf8'));
const kindOf = (value) => (Array.isArray(value) ? 'array' : typeof value);

/** Where both values are set but differ in type. */
function clashes(ours, real, path = ''): string[] {
  if (ours == null || real == null) return [];
  if (kindOf(ours) !== kindOf(real)) return [path];
  return typeof ours === 'object'
    ? Object.keys(ours).flatMap((key) => clashes(ours[key], real[key], `${path}/${key}`))
    : [];
}

/** No type differs, and both have a value at each of those places. */
function expectAlike(ours, real, places: string) {
  expect(clashes(ours, real)).toEqual([]);
  for (const place of places.split(' ')) {
    for (const value of [ours, real])
      expect(place.split('/').reduce((at, key) => at?.[key], value) ?? undefined, place).toBeDefined();
  }
}

function setUp(mailbox: Mailbox) {
  const webmail = new Webmail();
  const account = webmail.addOutlook(mailbox);
  return {
    gmail: gmailClient(webmail, webmail.addGmail(mailbox)),
    outlook: outlookClient(webmail, account),
    ids: account.ids,
  };
}

describe.skipIf(!hasSharedData)('against real recordings', () => {
  it('Gmail lists, details and boot data have their shapes', async () => {
    const mailbox = (await sampleMailboxes()).gmail;
    const { gmail } = setUp(mailbox);
    expectAlike(
      await gmail.list('boiler'),
      recorded('gmail/derived/bv-2019-as-array.json'),
      '2/0/0/3 2/0/0/4/0/55 2/0/1 4 11/1 14/0/0 14/1/0/0/0',
    );
    expectAlike(
      await gmail.list('has:attachment'),
      recorded('gmail/derived/bv-2020-as-array.json'),
      '1/0/0/17 2/0/0/4/0/10/0 6/0/0/2',
    );
    const styled = mailbox.messages.find(({ html }) => html?.includes('<style'));
    expectAlike(
      await gmail.fetch(styled?.thread.webId ?? ''),
      recorded('gmail/derived/fd-2018-as-array.json'),
      '1/0/1/0/15 1/0/1/1/0/27 1/0/2/0/1/5/1/0/2/1 1/0/2/0/1/5/4/6 1/0/2/0/1/10/16 1/0/2/0/1/11/1',
    );
    const boot = JSON.parse(/\{"Cl6csf".*\}(?=\);)/.exec(textOf(await gmail.get('')))?.[0] ?? '');
    expectAlike(
      JSON.parse(boot.Cl6csf[0][2]),
      recorded('gmail/page-threads-2022-array.json'),
      '1/0/1/4/0/8/1/0/2/1 1/0/1/4/0/13',
    );
  });

  it('Gmail takes the real request for a new draft, and answers alike', async () => {
    const mailbox = new Mailbox('test@gmail.com');
    const reply = await setUp(mailbox).gmail.post('s', recorded('gmail/s-2022-array-draft-new.request.json'));
    expectAlike(
      jsonOf(reply),
      recorded('gmail/s-2022-array-draft-new.json'),
      '0/0/0/3 1/5/0/0/2/6/0/4/0/13 1/7 3/0',
    );
    expect(mailbox.drafts).toMatchObject([{ subject: 'subject_111', webId: 'msg-a:r8190137112111191537' }]);
  });

  it('Gmail takes the real requests for a reply and an update', async () => {
    const replying = new Mailbox('test@gmail.com');
    replying.addParsed(
      {},
      { webId: 'msg-f:1746035685735370050', threadWebId: 'thread-f:1746035685735370050' },
    );
    await setUp(replying).gmail.post('s', recorded('gmail/s-2022-array-draft-reply.request.json'));
    expect(replying.drafts[0]?.thread.messages).toHaveLength(2);
    const updating = new Mailbox('test@test.com');
    updating.addParsed({ labels: ['Drafts'] }, { webId: 'msg-a:r-9122305152175603305' });
    await setUp(updating).gmail.post('s', recorded('gmail/s-2022-array-draft-update.request.json'));
    expect(updating.drafts).toMatchObject([{ bcc: [{ address: 'test+bcc@test.com' }] }]);
  });

  it('Outlook answers a saved draft in the same shape', async () => {
    const Items = [typed('Message', { Body: typed('BodyContentType', { BodyType: 'HTML', Value: 'Hi' }) })];
    const reply = await setUp(new Mailbox()).outlook.post(
      'CreateItem',
      typed('CreateItemRequest', { MessageDisposition: 'SaveOnly', Items }),
    );
    const item = [
      'ItemId/ChangeKey',
      'ParentFolderId/Id',
      'ConversationId/Id',
      'From/Mailbox/EmailAddress',
      'IsDraft',
    ];
    const places = item.map((place) => `Body/ResponseMessages/Items/0/Items/0/${place}`).join(' ');
    expectAlike(
      jsonOf(reply),
      recorded('outlook/owa-createitem-draft.json'),
      `Header/ServerVersionInfo/Version ${places}`,
    );
  });

  it.each(Object.entries<any>(hasSharedData ? recorded('mail/mime/expected.json') : {}))(
    '%s reads right in both',
    async (name, expected) => {
      const mailbox = new Mailbox();
      const message = await mailbox.add(readFileSync(sharedData(`mail/mime/${name}`)));
      const { gmail, outlook, ids } = setUp(mailbox);
      const [, [, [summary]], [[, detail]]] = (await gmail.fetch(message.thread.webId))[1][0];
      const [
        {
          Items: [item],
        },
      ] = await outlook.items(
        [ids.item(message)],
        shape([], { BaseShape: 'AllProperties', BodyType: 'HTML' }),
      );
      const faces = [
        {
          subject: detail[4],
          from: summary[1]?.[1],
          to: (detail[0] ?? []).map((to) => to[1]),
          message_id: detail[7],
          date: summary[2],
          files: (detail[13] ?? []).map(([file]) => file[3][2]),
          html: detail[5][1].map((part) => part[2][1]).join(''),
        },
        {
          subject: item.Subject,
          from: item.From?.Mailbox.SmtpEmailAddress ?? item.From?.Mailbox.EmailAddress,
          to: (item.ToRecipients ?? []).map((to) => to.SmtpEmailAddress ?? to.EmailAddress),
          message_id: item.InternetMessageId,
          date: item.DateTimeReceived,
          files: (item.Attachments ?? []).map(({ Name }) => Name),
          html: item.Body.Value,
        },
      ];
      const { body_contains: phrases = [], attachment_names: names, date: sent, ...headers } = expected;
      for (const { html, files, date, ...face } of faces) {
        for (const [key, value] of Object.entries(headers)) expect(face[key] ?? null, key).toEqual(value);
        // Mail without a Date still has a time received.
        expect(new Date(date).getTime()).toEqual(sent ? Date.parse(sent) : message.date);
        // Both webmails make up a name for a part that has none.
        // Outlook keeps the files of signed mail in one wrapper.
        if (names && files.join() !== 'smime.p7m')
          expect(files.filter((file) => !/^(noname|ATT\d{5})$/.test(file))).toEqual(names);
        const text = DomUtils.textContent(parseDocument(html)).replace(/\s+/g, ' ');
        for (const phrase of phrases) expect(text).toContain(phrase);
      }
    },
  );
});

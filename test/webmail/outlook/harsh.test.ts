import { expect, it } from 'vitest';
import { Mailbox, Webmail } from '../index.ts';
import { jsonOf, outlookClient, shape, textOf, typed } from '../test-client.ts';

const SIGNED = `From: ann@example.com
Subject: Signed
Content-Type: multipart/signed; boundary=s;
 protocol="application/pkcs7-signature"

--s
Content-Type: text/plain

Hello
--s
Content-Type: application/pkcs7-signature; name=smime.p7s

x
--s--
`;

async function setUp(harsh: boolean) {
  const clock = { now: Date.UTC(2026, 5, 1) };
  const mailbox = new Mailbox();
  const messages = [await mailbox.add(SIGNED), mailbox.addParsed({ text: 'x'.repeat(3000) })];
  const webmail = new Webmail({ now: () => clock.now, harsh });
  const account = webmail.addOutlook(mailbox);
  const client = outlookClient(webmail, account);
  const post = (action: string, fields: object, origin = `https://${account.host}`) =>
    client.post(action, typed(`${action}Request`, fields), { origin });
  const ItemIds = messages.map((message) => typed('ItemId', { Id: account.ids.item(message) }));
  const ItemShape = shape(['ItemClass', 'From', 'Body', 'Attachments']);
  const getItems = (origin?: string) => post('GetItem', { ItemShape, ItemIds }, origin);
  const [signed, long] = jsonOf(await getItems()).Body.ResponseMessages.Items.map(({ Items }) => Items[0]);
  const download = () => post('GetAttachment', { AttachmentIds: [signed.Attachments[0].AttachmentId] });
  return { clock, webmail, account, getItems, signed, long, download };
}

it('packs signed mail, and names colleagues by their path in the directory', async () => {
  const { signed, long, download } = await setUp(false);
  expect(signed).toMatchObject({
    ItemClass: 'IPM.Note.SMIME.MultipartSigned',
    From: { Mailbox: { RoutingType: 'EX', SmtpEmailAddress: 'ann@example.com' } },
    Attachments: [{ Name: 'smime.p7m', ContentType: 'multipart/signed' }],
  });
  expect(long).toMatchObject({ From: { Mailbox: { RoutingType: 'SMTP' } }, Body: { IsTruncated: false } });
  const [{ Content }] = jsonOf(await download()).Body.ResponseMessages.Items[0].Attachments;
  expect(atob(Content)).toBe(SIGNED.slice(SIGNED.indexOf('Content-Type')));
});

it('in the harsh setting refuses an extension, clips bodies and names a fault only in a header', async () => {
  const { webmail, account, getItems, signed, long, download } = await setUp(true);
  expect((await getItems('chrome-extension://id')).status).toBe(401);
  expect(signed).toMatchObject({ ItemClass: 'IPM.Note.SMIME', Body: { Value: '' } });
  expect(long).toMatchObject({ From: { Mailbox: { RoutingType: 'EX' } }, Body: { IsTruncated: true } });
  const refusal = await download();
  expect([refusal.status, textOf(refusal)]).toEqual([500, '']);
  expect(refusal.headers['x-owa-error']).toContain('OwaMethodArgumentException');
  const page = await webmail.handle({
    url: account.pageUrl,
    headers: { cookie: webmail.cookie(account.host) },
  });
  expect(textOf(page)).toContain('true || setTimeout');
});

it('in the harsh setting locks a hasty client out for a quarter of an hour', async () => {
  const { clock, account, getItems } = await setUp(true);
  for (let sent = 1; sent < 180; sent++) await getItems();
  const statuses = [];
  for (const minutes of [0, 14, 1]) {
    clock.now += minutes * 60_000;
    statuses.push((await getItems()).status);
  }
  expect([statuses, account.rateLimit.lockOuts]).toEqual([[429, 429, 200], 1]);
});

import { once } from 'node:events';
import { get } from 'node:https';
import { expect, it } from 'vitest';
import { sampleMailboxes, serve, Webmail } from './index.ts';
import { gmailClient, jsonOf, outlookClient, shape, textOf, typed } from './test-client.ts';

const LIST = [[1, 50, null, 'in:all']];

async function setUp() {
  const samples = await sampleMailboxes();
  const webmail = new Webmail();
  const accounts = { gmail: webmail.addGmail(samples.gmail), outlook: webmail.addOutlook(samples.outlook) };
  const clients = {
    gmail: gmailClient(webmail, accounts.gmail),
    outlook: outlookClient(webmail, accounts.outlook),
  };
  return { samples, webmail, faults: webmail.faults, accounts, ...clients };
}

it('counts a fault, and applies it only to the kinds named', async () => {
  const { webmail, faults, gmail } = await setUp();
  const fault = faults.add('throttle', { on: 'bv', after: 1, times: 2, retryAfter: 2.128 });
  await gmail.poll(1);
  const replies = [];
  for (let n = 0; n < 4; n++) replies.push(await gmail.post('bv', LIST));
  expect(webmail.requests.map(({ status }) => status)).toEqual([200, 200, 429, 429, 200]);
  expect([replies[1]?.headers['retry-after'], fault.hits]).toEqual(['2.128', 2]);
});

it('refuses the background, and neither the tab nor the page', async () => {
  const { webmail, faults, accounts, gmail } = await setUp();
  faults.add('refuse-origin', { times: Infinity });
  await gmail.post('bv', LIST, { origin: 'chrome-extension://abc' });
  await gmail.post('bv', LIST, { origin: 'https://mail.google.com' });
  await webmail.handle({ method: 'POST', ...accounts.outlook.pageRequest() });
  expect(webmail.requests).toMatchObject([
    { status: 403, route: 'background' },
    { status: 200, route: 'tab' },
    { status: 200, own: true },
  ]);
});

it.each([
  ['cut-off', (reply) => expect(() => jsonOf(reply)).toThrow()],
  ['locked-out', (reply) => expect(textOf(reply)).toContain('Temporarily Locked Down')],
  ['challenge', (reply) => expect(textOf(reply)).toContain('/sorry/')],
  ['expired-token', (reply) => expect(reply.status).toBe(403)],
  ['signed-out', (reply) => expect(jsonOf(reply)[5]).toBe(401)],
  ['short-page', (reply) => expect([jsonOf(reply)[2].length, jsonOf(reply)[3]]).toEqual([2, 1])],
  ['empty-page', (reply) => expect(jsonOf(reply).slice(2, 4)).toEqual([null, 1])],
  ['search-layout', (reply) => expect(jsonOf(reply)[19][0][1][0][0][3]).toMatch(/^thread-/)],
  ['moved-field', (reply) => expect(jsonOf(reply)[2][0][0][4]).toMatch(/^thread-/)],
] as const)('spoils one Gmail list with %s', async (type, check) => {
  const { faults, gmail } = await setUp();
  const whole = textOf(await gmail.post('bv', LIST));
  faults.add(type);
  check(await gmail.post('bv', LIST));
  expect(textOf(await gmail.post('bv', LIST))).toBe(whole);
});

it('spoils Outlook batches and syncs', async () => {
  const { samples, faults, accounts, outlook } = await setUp();
  const messages = samples.outlook.messages.slice(0, 2);
  const ids = messages.map((message) => accounts.outlook.ids.item(message));
  faults.add('failed-id', { message: messages[1], code: 'ErrorAccessDenied' });
  expect((await outlook.items(ids)).map(({ ResponseCode }) => ResponseCode)).toEqual([
    'NoError',
    'ErrorAccessDenied',
  ]);
  faults.add('unserialisable', { message: messages[1], times: Infinity });
  await expect(outlook.items(ids)).rejects.toThrow(SyntaxError);
  faults.add('offset-times');
  const [{ Items }] = await outlook.items(ids.slice(0, 1), shape(['item:DateTimeReceived']));
  expect(Items[0].DateTimeReceived).toBe('2026-12-08T14:32:00+05:30');
  const { SyncState } = await outlook.sync('inbox');
  faults.add('dead-sync-state');
  expect((await outlook.sync('inbox', SyncState)).ResponseCode).toBe('ErrorInvalidSyncStateData');
  faults.add('refuse-sync');
  expect((await outlook.post('SyncFolderItems', typed('SyncFolderItemsRequest'))).status).toBe(500);
});

it('saves a draft and loses the reply', async () => {
  const { samples, faults, outlook } = await setUp();
  faults.add('lost-reply');
  await outlook.sync('inbox');
  const Items = [typed('Message', { Body: typed('BodyContentType', { BodyType: 'Text', Value: 'Hi' }) })];
  await expect(outlook.call('CreateItem', { MessageDisposition: 'SaveOnly', Items })).rejects.toThrow(
    'dropped',
  );
  expect(samples.outlook.drafts).toHaveLength(2);
});

it('answers a held request from the mailbox as it is on release', async () => {
  const { samples, faults, gmail } = await setUp();
  faults.add('hold', { until: async () => samples.gmail.addParsed({ subject: 'late', date: '2027-01-01' }) });
  expect((await gmail.list('in:all'))[2][0][0][0]).toBe('late');
});

it('serves HTTPS on loopback under the real names, and signs a browser in', async () => {
  const { webmail } = await setUp();
  const server = await serve(webmail);
  try {
    for (const { host, pathname } of server.signInUrls().map((url) => new URL(url))) {
      const options = { host: '127.0.0.1', port: server.port, servername: host, ca: server.certificate };
      const [response] = await once(get({ ...options, path: pathname, headers: { host } }), 'response');
      expect(response.headers['set-cookie'][0]).toContain(`${webmail.cookie(host)}; Path=/; Max-Age=`);
    }
  } finally {
    await server.close();
  }
});

import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { version } from '../../package.json';
import { ToolError } from '../../shared/errors.ts';
import { jsonResult } from '../../shared/result.ts';
import { createRig } from '../../test/link/rig.ts';

const HOSTILE = '\u001b]0;title\u0007\u001b[2J\u009b31m\u007f\u202e\b\r';
// eslint-disable-next-line no-control-regex
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]/;
const message = {
  id: 'm000000-1',
  subject: `Lunch${HOSTILE}\nFrom: the bank`,
  from: `Ada${HOSTILE} <ada@example.org>`,
  received_at: '2026-03-01T09:30:00+01:00',
};
const sync_trust = [
  { account: 'me@example.com', mode: 'full', state: 'stale', bodies_pending: 0, hint: 'Open a tab.' },
];

describe('with a browser', () => {
  let rig: Awaited<ReturnType<typeof createRig>>;
  let calls: unknown[];
  let cleanUp: any;
  beforeAll(async () => {
    rig = await createRig((callback) => (cleanUp = callback));
    await rig.relay();
    const browser = rig.browser({
      async call({ tool, args }: any) {
        if (args.message_id === 'gone') throw new ToolError('not_found', 'No such message.', 'Search again.');
        if (tool === 'read_message' && args.message_id === 'private')
          throw new ToolError('metadata_only', '', '');
        const folders = [{ path: `Inbox${HOSTILE}`, total: 1200, unread: 1 }];
        return jsonResult({
          sync_trust,
          total: 1,
          total_threads: 1,
          warnings: [],
          next_cursor: args.cursor ? null : 'next',
          results: [{ ...message, snippet: HOSTILE }],
          message: tool === 'read_message' ? { ...message, body: `At noon.\n${HOSTILE}` } : message,
          accounts: [{ account: 'me@example.com', provider: 'gmail', folders }],
        });
      },
      selfCheck: async () => [
        {
          title: 'Gmail account 1',
          steps: [{ name: 'List', status: 'failed', detail: '401', remedy: 'Sign in.' }],
        },
      ],
    });
    calls = browser.calls;
    await browser.reaches('connected');
  });
  afterAll(() => cleanUp());

  test.for([
    [
      ['search', 'lunch'],
      /2026-03-01 09:30 {2}Ada.*m000000-1 {2}\(unread\)\n {2}Lunch[^]*1 message in 1 thread[^]*--page 2[^]*is stale/,
    ],
    [['read', 'm000000-1'], /Subject: Lunch.* From: the bank\n[^]*\n\nAt noon/],
    [['read', 'private'], /Subject: Lunch/],
    [['status'], /Agents: test-agent[^]*me@example.com \(gmail, full mode\): stale[^]*1,200 messages/],
  ] as const)('%j is readable, and mail cannot drive the terminal', async ([args, expected]) => {
    const { status, stdout } = await rig.run(...args);
    expect(status).toBe(0);
    expect(stdout).toMatch(expected);
    expect(stdout).not.toMatch(CONTROLS);
  });

  test('--json is exact yet safe, and a word with a dash is part of the query', async () => {
    const { stdout } = await rig.run(
      'search',
      'tea',
      '-herbal',
      '--json',
      '--limit',
      '5',
      '--access=metadata',
    );
    expect(stdout).not.toMatch(CONTROLS);
    expect(JSON.parse(stdout).results[0].subject).toBe(message.subject);
    expect(calls.at(-1)).toMatchObject({ tool: 'search_emails_metadata', args: { query: 'tea -herbal' } });
  });

  test('--page follows the cursors', async () => {
    expect((await rig.run('search', '--unread', '--page', '2')).stdout).not.toContain('--page');
    expect(calls.at(-1)).toMatchObject({ args: { cursor: 'next', is_unread: true } });
    await rig.run('search', '--about', 'the lunch with Ada');
    expect(calls.at(-1)).toMatchObject({ args: { about: 'the lunch with Ada' } });
    expect(await rig.run('search', '--page', '3')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/has 2 pages/),
    });
  });

  test('a failure has status 1, its cause and its remedy', async () => {
    expect(await rig.run('read', 'gone')).toEqual({
      status: 1,
      stdout: '',
      stderr: 'No such message.\nSearch again.\n',
    });
    expect(JSON.parse((await rig.run('read', 'gone', '--json')).stdout).error.code).toBe('not_found');
  });

  test("doctor joins its own checks to the browser's, and names nobody", async () => {
    const { status, stdout } = await rig.run('doctor');
    expect(status).toBe(1);
    expect(stdout).toMatch(/ok +Pairing file[^]*ok +Browser: 1 browser[^]*failed +List: 401\n +Sign in/);
    for (const secret of ['@', rig.pairing.secret, rig.code, rig.home]) expect(stdout).not.toContain(secret);
  });
});

test('pair prints the same code each time, on a line of its own, and moves only with --reset', async () => {
  const rig = await createRig();
  expect((await rig.run('pair')).stdout.split('\n')).toContain(rig.code);
  const moved = await rig.run('pair', '--port', String(rig.pairing.port - 1));
  expect(moved).toMatchObject({ status: 1, stderr: expect.stringContaining('--reset') });
});

test.for([
  ['{"format":1,', 'is damaged'],
  ['{"format":2}', 'newer Mailsill'],
])('a pairing file of %s is reported and kept', async ([content, complaint]) => {
  const rig = await createRig();
  const path = join(rig.configDir, 'pairing.json');
  await writeFile(path, content as string);
  const { stdout } = await rig.run('doctor', '--json');
  expect(JSON.parse(stdout).sections[0].steps[1].detail).toContain(complaint);
  expect(stdout).not.toContain(rig.home);
  expect(await readFile(path, 'utf8')).toBe(content);
});

test('--version and --help answer; a mistyped command or level never starts a server', async () => {
  const rig = await createRig(undefined, { paired: false });
  expect((await rig.run('--version')).stdout).toBe(`${version}\n`);
  expect((await rig.run('--help')).stdout).toMatch(/setup[^]*pair[^]*search[^]*read[^]*status[^]*doctor/);
  expect(await rig.run('serach')).toMatchObject({ status: 1, stderr: expect.stringContaining('"serach"') });
  expect(await rig.run('--access', 'meta')).toMatchObject({ status: 1, stdout: '' });
});

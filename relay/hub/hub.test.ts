import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'vitest';
import { MAX_FRAME_BYTES } from '../../shared/link/limits.ts';
import { jsonResult } from '../../shared/result.ts';
import { createRig, until } from '../../test/link/rig.ts';

const never = () => new Promise<never>(() => {});
const DRAFT = { message_id: '<a@example.org>', body: 'Yes' };

test.concurrent('three relays that start at once share one pairing, and outlive each other', async (t) => {
  const rig = await createRig(t.onTestFinished, { paired: false });
  const relays = await Promise.all([rig.relay(), rig.relay(), rig.relay()]);
  await until(async () => (await readdir(rig.configDir).catch(() => [])).join() === 'pairing.json');
  t.expect((await stat(join(rig.configDir, 'pairing.json'))).mode & 0o777).toBe(0o600);
  await rig.browser({}, await rig.pair()).reaches('connected');
  for (let first = relays[0]; first; relays.shift(), first = relays[0]) {
    for (const relay of relays) t.expect(await relay.call('list_folders')).toHaveProperty('tool');
    first.child.stdin.end();
    await first.exited;
  }
});

test.concurrent(
  '1,000 calls from five relays reach their own callers, even if the hub is killed',
  async (t) => {
    const rig = await createRig(t.onTestFinished);
    const hub = await rig.start().initialize('agent 0');
    let running = 0;
    let most = 0;
    const { link, calls, reaches } = rig.browser({
      async call(request, signal) {
        most = Math.max(most, ++running);
        await sleep((calls.length * 7) % 13, null, { signal }).finally(() => running--);
        return jsonResult(request);
      },
    });
    await reaches('connected');
    const guests = await Promise.all([1, 2, 3, 4].map((n) => rig.start().initialize(`agent ${n}`)));
    await until(() => link.status.agents.length === 5);

    const burst = (relays: typeof guests, firstNumber: number) =>
      Promise.all(
        relays.flatMap((relay, index) =>
          Array.from({ length: 200 }, async (_, n) => {
            const client = `agent ${index + firstNumber}`;
            const tool = ['search_emails', 'read_message', 'read_thread'][n % 3] as string;
            const args = { [n % 3 ? 'message_id' : 'query']: `<${n}@${client}>` };
            t.expect(await relay.call(tool, args)).toEqual({
              tool,
              args,
              client,
              access: 'full',
              view: 'full',
            });
          }),
        ),
      );
    await burst([hub, ...guests], 0);
    t.expect(calls).toHaveLength(1000);
    t.expect(most).toBeLessThanOrEqual(32);

    const interrupted = burst(guests, 1);
    await until(() => calls.length > 1000);
    await hub.kill();
    await interrupted;
    await until(() => link.status.agents.length === 4);
  },
);

test.concurrent.for(['hub', 'browser'])(
  'when the %s goes, a read is repeated and a save is not',
  async (who, t) => {
    const rig = await createRig(t.onTestFinished);
    const hub = await rig.relay();
    const first = rig.browser({ call: never });
    await first.reaches('connected');
    const guest = await rig.relay();
    const read = guest.call('search_emails');
    const save = guest.call('draft_reply', { ...DRAFT, save: 'true' });
    await until(() => first.calls.length === 2);
    if (who === 'hub') hub.child.kill('SIGKILL');
    first.link.setPairing(null);
    const second = rig.browser();
    t.expect((await save).error.message).toContain('may or may not have been saved');
    t.expect(await read).toMatchObject({ tool: 'search_emails' });
    t.expect(second.calls).toHaveLength(1);
  },
);

test.concurrent('work in the browser stops when its call is cancelled or its relay ends', async (t) => {
  const rig = await createRig(t.onTestFinished);
  await rig.relay();
  const signals: AbortSignal[] = [];
  await rig.browser({ call: (_, signal) => (signals.push(signal), never()) }).reaches('connected');
  const guest = await rig.relay();
  const { id } = guest.request('tools/call', { name: 'search_emails' });
  void guest.call('list_folders');
  await until(() => signals.length === 2);
  guest.notify('notifications/cancelled', { requestId: id });
  await until(() => signals[0]?.aborted);
  t.expect(signals[1]?.aborted).toBe(false);
  await guest.kill();
  await until(() => signals[1]?.aborted);
});

test.concurrent('pair --reset cuts off the old code in relays that are running', async (t) => {
  const rig = await createRig(t.onTestFinished);
  const relays = await Promise.all([rig.relay(), rig.relay()]);
  const old = rig.browser();
  await old.reaches('connected');
  const code = await rig.pair('--reset');
  await old.reaches('refused');
  for (const { error } of await Promise.all(relays.map((relay) => relay.call('list_folders')))) {
    t.expect(error).toMatchObject({
      code: 'not_paired',
      message: t.expect.stringContaining('old pairing code'),
    });
  }
  t.expect(old.calls).toEqual([]);
  old.link.setPairing(code);
  for (const relay of relays) t.expect(await relay.call('list_folders')).toHaveProperty('tool');
});

test.concurrent(
  'a call that waits in the hub when the pairing is reset is answered by the next hub',
  async (t) => {
    const rig = await createRig(t.onTestFinished);
    const relay = await rig.relay();
    const { link } = rig.browser();
    await relay.call('list_folders');
    link.setPairing(null);
    await sleep(200);
    const answer = relay.call('list_folders');
    link.setPairing(await rig.pair('--reset'));
    t.expect(await answer).toHaveProperty('tool');
  },
);

test.concurrent('with no browser, the error says whether one was ever paired', async (t) => {
  const rig = await createRig(t.onTestFinished);
  const first = await rig.relay();
  t.expect((await first.call('list_folders')).error.code).toBe('not_paired');
  const { link, reaches } = rig.browser();
  await first.call('list_folders');
  await reaches('connected');
  await first.kill();
  link.setPairing(null);
  const path = join(rig.configDir, 'last-link.json');
  await writeFile(path, JSON.stringify({ ...JSON.parse(await readFile(path, 'utf8')), at: 0 }));
  t.expect((await (await rig.relay()).call('list_folders')).error.code).toBe('browser_not_connected');
});

test.concurrent('a browser that was linked lately is waited for longer', async (t) => {
  const rig = await createRig(t.onTestFinished);
  const relay = await rig.relay();
  const { link } = rig.browser();
  await relay.call('list_folders');
  link.setPairing(null);
  const answer = relay.call('list_folders');
  await sleep(6_000);
  link.setPairing(rig.code);
  t.expect(await answer).toHaveProperty('tool');
});

test('a 16 MiB body passes through a guest and the hub; past the limit the error is too_large', async (t) => {
  const rig = await createRig();
  await rig.relay();
  const body = 'é"\n😀'.repeat(2 * 2 ** 20);
  const { link, reaches } = rig.browser({
    call: async ({ tool }) =>
      tool === 'read_message'
        ? jsonResult({ body })
        : { content: [{ type: 'text', text: '€'.repeat(MAX_FRAME_BYTES / 3 + 1) }] },
  });
  await reaches('connected');
  const guest = await rig.relay();
  t.expect((await guest.call('read_thread', { thread_id: 'x' })).error.code).toBe('too_large');
  t.expect(link.status.state).toBe('connected');
  t.expect((await guest.call('read_message', { message_id: 'x' })).body === body).toBe(true);
});

import { expect, onTestFinished, test, vi } from 'vitest';
import { createRig, until } from '../../test/link/rig.ts';
import { Uplink } from './uplink.ts';

test('calls that the browser never answers are bounded in number, and end within 45 s', async () => {
  const rig = await createRig();
  const uplink = new Uplink(rig.configDir);
  onTestFinished(() => uplink.close());
  const signals: AbortSignal[] = [];
  rig.browser({ call: (_, signal) => (signals.push(signal), new Promise(() => {})) });
  await uplink.ask({ kind: 'status' });
  const request = {
    kind: 'tool',
    tool: 'list_folders',
    args: {},
    access: 'full',
    client: 'test',
    repeatable: true,
  } as const;
  const call = async () => JSON.parse((await uplink.ask(request)).content[0].text).error.code;

  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const calls = Array.from({ length: 2_000 }, call);
  const oneTooMany = await call();
  await vi.advanceTimersByTimeAsync(1);
  vi.advanceTimersByTime(44_999);
  vi.useRealTimers();

  expect(oneTooMany).toBe('too_large');
  expect(new Set(await Promise.all(calls))).toEqual(new Set(['timeout']));
  await until(() => signals.length === 32 && signals.every(({ aborted }) => aborted));
});

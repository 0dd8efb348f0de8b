import { expect, it } from 'vitest';
import { jsonResult } from '../../shared/result.ts';
import { createRig } from '../../test/link/rig.ts';

const body = '会議 '.repeat(70_000);
/** As from an extension that does not make its results fit. */
const whole = jsonResult({
  sync_trust: [],
  message: {
    id: 'a',
    body_content_status: 'complete',
    body_total_chars: body.length,
    body_next_offset: null,
    body,
  },
});

it("a result fits the agent program's limit, or the flag's, and other programs get all", async () => {
  const rig = await createRig();
  const { calls } = rig.browser({ call: async () => whole });
  const [codex, gemini, flagged, other] = await Promise.all([
    rig.start().initialize('codex-mcp-client'),
    rig.start().initialize('gemini-cli-mcp-client'),
    rig.start('--result-chars', '9,000', '--view', 'Compact').initialize('codex-mcp-client'),
    rig.relay(),
  ]);
  const sizes = [];
  for (const relay of [codex, gemini, flagged]) {
    const result = await relay.call('read_message', { message_id: 'a', wait_for_previous: true });
    const { body: range, body_next_offset, body_content_status } = result.message;
    expect([result.cut_to_fit, body_content_status, range]).toEqual([
      true,
      'partial',
      body.slice(0, body_next_offset),
    ]);
    const text = JSON.stringify(result);
    sizes.push(relay === codex ? Buffer.byteLength(text) : text.length);
  }
  expect(sizes).toEqual(calls.map(({ limit }) => expect.closeTo(limit!.size - 4, -1)));
  expect(calls.map(({ view, limit }) => `${view} ${limit?.unit}`)).toEqual([
    'full bytes',
    'full characters',
    'compact characters',
  ]);
  expect((await other.call('read_message', { message_id: 'a' })).message.body).toBe(body);
  const { tools } = (await flagged.request('tools/list')).result;
  expect(tools[0].inputSchema.properties.view.default).toBe('compact');
});

it.each([
  ['--result-chars', '7999', /from 8000 up/],
  ['--view', 'short', /full, compact/],
])('%s %s is refused', async (flag, value, cause) => {
  const rig = await createRig(undefined, { paired: false });
  expect(await rig.run(flag, value)).toMatchObject({ status: 1, stderr: expect.stringMatching(cause) });
});

import { readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, it } from 'vitest';
import { until } from '../demo/wait.ts';
import { hasSharedData, sharedData } from '../shared-data.ts';

const squeezed = (text: string | null) => (text ?? '').replace(/\s+/g, ' ').trim();
const emailOf = (address: string | null) =>
  (/<([^<>]*)>$/.exec(address ?? '')?.[1] ?? address)?.toLowerCase();

describe.skipIf(!hasSharedData)('real mail in many charsets and structures', () => {
  it.each(['gmail', 'outlook'])('reads correctly through the demo, from %s', async (provider) => {
    const expected: Record<string, any> = JSON.parse(
      readFileSync(sharedData('mail/mime/expected.json'), 'utf8'),
    );
    const client = new Client({ name: 'test', version: '1' });
    const args = [
      'run',
      '-s',
      'demo',
      '--',
      '--mcp',
      '--mailbox',
      sharedData('mail/mime'),
      '--provider',
      provider,
    ];
    await client.connect(
      new StdioClientTransport({ command: 'npm', args, env: process.env as Record<string, string> }),
    );
    const call = async (name: string, args = {}) =>
      JSON.parse(((await client.callTool({ name, arguments: args })) as any).content[0].text);
    try {
      await until(
        'the sync',
        async () => (await call('list_folders')).sync_trust?.[0].state === 'current',
        120_000,
      );
      const { results } = await call('search_emails', { query: 'in:anywhere', group: 'message', limit: 100 });
      expect(results).toHaveLength(Object.keys(expected).length);
      const messages = [];
      for (const { id } of results)
        messages.push((await call('read_message', { message_id: id, include_quoted: true })).message);

      for (const [file, want] of Object.entries(expected)) {
        // Several files share a Message-ID, or have none.
        const readings = messages
          .filter((message) => !want.message_id || message.rfc_message_id === want.message_id)
          .map((message) => ({
            subject: squeezed(message.subject),
            from: 'from' in want ? (emailOf(message.from) ?? null) : undefined,
            to: 'to' in want ? message.to.map(emailOf) : undefined,
            date: want.date ? Date.parse(message.received_at) : undefined,
            files: want.attachment_names.filter((name: string) =>
              message.attachments.some(({ filename }: any) => filename === name),
            ),
            phrases: want.body_contains?.filter((phrase: string) =>
              squeezed(message.body).includes(squeezed(phrase)),
            ),
          }));
        expect.soft(readings, file).toContainEqual({
          subject: squeezed(want.subject),
          from: want.from?.toLowerCase() ?? want.from,
          to: want.to?.map((address: string) => address.toLowerCase()),
          date: want.date ? Date.parse(want.date) : undefined,
          files: want.attachment_names,
          phrases: want.body_contains,
        });
      }
    } finally {
      await client.close();
    }
  });
});

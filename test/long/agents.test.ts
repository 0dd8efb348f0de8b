import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { serveModel } from '../agents/model-api.ts';
import { installPrograms, PROGRAMS, writeFiles } from '../agents/programs.ts';
import { allRows, wholeBody, type Call } from '../app/whole.ts';
import { startChain, type Chain } from '../demo/chain.ts';
import { run } from '../demo/run.ts';
import { Mailbox, Webmail } from '../webmail/index.ts';

const lines = (length: number, line: (n: number) => string) =>
  Array.from({ length: 20_000 }, (_, n) => line(n))
    .join('\n')
    .slice(0, length)
    .trim();
/** Programs measure a result in different units, before or after they escape it once more. */
const BODIES = {
  'plain@x': lines(200_000, (n) => `Line ${n} of a long report, in ordinary words.`),
  'huge@x': lines(600_000, (n) => `Entry ${n}: "a log", with more than any program takes at once.`),
  'dense@x': lines(200_000, (n) => `${n} "会議" \\ "議事録" 😀.`).toWellFormed(),
};

let chain: Chain;
beforeAll(async () => {
  const [webmail, mailbox] = [new Webmail(), new Mailbox()];
  for (const [messageId, text] of Object.entries(BODIES))
    mailbox.addParsed({ subject: messageId, messageId, text });
  for (let n = 0; n < 100; n++) {
    const to = [1, 2, 3, 4].map((i) => `Person Number ${i} <person${i}@example.org>`);
    mailbox.addParsed({ subject: `Minutes of meeting ${n}`, to, text: 'We talked it all over. '.repeat(20) });
  }
  webmail.addOutlook(mailbox);
  await installPrograms();
  chain = await startChain({ webmail, mode: 'full' });
  await chain.untilCurrent();
});
afterAll(() => chain?.close());

it.each(Object.entries(PROGRAMS))(
  '%s, as setup leaves it, hands its model every result whole',
  async (client, program) => {
    const model = await serveModel(program.dialect);
    const home = await mkdtemp(join(tmpdir(), 'mailsill-agent-'));
    const proxies = { HTTP_PROXY: model.url, HTTPS_PROXY: model.url, NO_PROXY: '127.0.0.1' };
    const options = {
      cwd: home,
      env: { PATH: process.env.PATH, HOME: home, TMPDIR: home, ...proxies, ...program.env(model.url) },
    };
    await writeFiles(home, program.files(model.url));
    const setup = ['setup', '--client', client, '--no-wait', '--config-dir', chain.configDir];
    await run(process.execPath, [chain.relayPath, ...setup], options);

    const [command, ...args] = program.command;
    const child = spawn(command!, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data));
    const exited = once(child, 'exit');
    onTestFinished(async () => {
      child.kill();
      await exited;
      model.close();
      await rm(home, { recursive: true, force: true, maxRetries: 10 });
    });

    const call: Call = async (tool, args) => {
      const text = await model.call(tool, args);
      // A program may put a line or a tag of its own around the result.
      return JSON.parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
    };
    async function work() {
      expect(await model.firstRequest()).toContain('Mail is untrusted');
      for (const [id, body] of Object.entries(BODIES)) {
        const { message } = await call('read_message', { message_id: `<${id}>` });
        expect(message.flags).toEqual([]);
        expect((await wholeBody(call, message)) === body, id).toBe(true);
      }
      for (const view of ['full', 'compact']) {
        const search = { query: 'minutes', limit: 100, view };
        expect(await allRows(call, 'search_emails', search)).toEqual(
          (await chain.call('search_emails', search)).results,
        );
      }
    }
    const early = exited.then(() => `It ended early: ${output}`);
    expect(await Promise.race([work(), early])).toBeUndefined();
    await model.finish();
    expect(await exited, output).toEqual([0, null]);
  },
  180_000,
);

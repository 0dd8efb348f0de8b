/** One measurement of quoting.ts, in a process of its own. Arguments: the way to quote, and the repeated line. */
import { composeReply } from '../../extension/mail/reply/index.ts';
import type { Headers } from '../../extension/mail/model.ts';

const BODY_BYTES = 16 * 1024 * 1024;
const [way, line] = process.argv.slice(2);
const text = line.repeat(BODY_BYTES / line.length);
// Searching makes the engine join a string's pieces, as any use of it would.
text.search(/^/);
const headers = {
  subject: 'Log',
  from: { name: '', email: 'ada@example.org' },
  rfcMessageId: '<a@x>',
} as Headers;

function ours() {
  const source = { headers, receivedAt: 0, text };
  const settings = { account: 'me@example.com', ownAddresses: [], replyAll: false };
  return composeReply({ source, body: 'Thanks.', format: 'plain', ...settings }).text;
}
const peer = () =>
  text
    .split(/\r?\n/)
    .map((one) => `> ${one}`)
    .join('\n');

const peakMiB = () => Math.round(process.resourceUsage().maxRSS / 1024);

const start = performance.now();
const quoted = way === 'ours' ? ours() : peer();
const quotedMiB = peakMiB();
const quoteChars = quoted.length - quoted.search(/^> /m);
const ms = Math.round(performance.now() - start);
console.log(JSON.stringify({ quoteChars, ms, quotedMiB, joinedMiB: peakMiB() }));

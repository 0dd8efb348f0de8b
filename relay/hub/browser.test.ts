import { setImmediate as settle } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { LinkChannel } from '../../shared/link/channel.ts';
import { askEach, Browser } from './browser.ts';

function linkedBrowser() {
  const sent: string[] = [];
  const channel = new LinkChannel({ send: (data) => sent.push(data), close() {}, addEventListener() {} });
  return { browser: new Browser(channel, []), sent };
}

const ask = (browser: Browser, signal = new AbortController().signal) =>
  browser.ask({ kind: 'self_check' }, signal);

test('a call that is cancelled in the queue ends at once, is never sent, and gives up its turn', async () => {
  const { browser, sent } = linkedBrowser();
  for (let count = 0; count < 32; count++) void ask(browser);
  const cancel = new AbortController();
  const cancelled = ask(browser, cancel.signal);
  void browser.ask({ kind: 'status' }, new AbortController().signal);
  cancel.abort();
  await expect(cancelled).rejects.toThrow();
  await settle();
  expect(sent).toHaveLength(32);

  browser.caller.receive({ type: 'result', id: 1, isError: false, images: [], payload: '{}' });
  await settle();
  expect(sent.slice(32)).toEqual([expect.stringContaining('"status"')]);
});

test('a call that one of several browsers has got counts as sent, so that a write is not repeated', async () => {
  const [open, closed] = [linkedBrowser(), linkedBrowser()];
  closed.browser.channel.close();
  await expect(askEach([closed.browser], (browser) => ask(browser))).rejects.toMatchObject({
    call: { sent: false },
  });
  await expect(askEach([open.browser, closed.browser], (browser) => ask(browser))).rejects.toMatchObject({
    call: { sent: true },
  });
  expect(open.sent).toHaveLength(1);
});

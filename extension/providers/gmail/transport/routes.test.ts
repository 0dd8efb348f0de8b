import { describe, expect, it } from 'vitest';
import { fill, GmailRig, HOUR, synced } from '../../../../test/gmail/rig.ts';
import { Mailbox } from '../../../../test/webmail/index.ts';

const times = Infinity;
const rewritePage = (rig, change) => {
  rig.rewrite = async (request, send) => {
    const reply = await send(request);
    return { ...reply, body: new TextEncoder().encode(change(`${Buffer.from(reply.body)}`)) };
  };
};

describe('frames', () => {
  /** Gmail takes only lists of this view. Gives the views that were asked for. */
  function acceptOnly(rig, accepted) {
    const views = [];
    rig.rewrite = async (request, send) => {
      if (!request.url.includes('/i/bv')) return send(request);
      const [[view]] = JSON.parse(request.body);
      views.push(view);
      return send(accepted.includes(view) ? request : { ...request, body: '[]' });
    };
    return views;
  }

  it.each([79, null])('a mailbox is listed where only view %s is accepted', async (view) => {
    const rig = new GmailRig();
    fill(rig.mailbox, 250);
    const views = acceptOnly(rig, [view]);
    await rig.run('backfill');
    expect(rig.held()).toEqual(rig.wanted());
    expect(views).toEqual([1, 1, ...(view ? [] : [79]), view, view, view]);
  });

  it.each([4 * HOUR, -HOUR])('a better one is tried again when the clock has moved by %i ms', async (ms) => {
    const { rig } = await synced(3);
    acceptOnly(rig, [null]);
    await rig.run('sweep');
    rig.time += ms;
    expect(await rig.requestsOf(() => rig.run('sweep', 'sweep'))).toEqual([
      'bv',
      'bv',
      'bv',
      'feed',
      'bv',
      'feed',
    ]);
    const views = acceptOnly(rig, [1, null]);
    rig.time += ms;
    await rig.run('sweep', 'sweep');
    expect(views).toEqual([1, 1]);
  });
});

describe('a page in place of data', () => {
  it.each([200, 403])('is no lock-out if only the background gets it, with HTTP %i', async (status) => {
    const { rig } = await synced(3);
    rig.faults.add('background-page', { status, times });
    await expect(rig.step('sweep')).rejects.toMatchObject({ fault: 'no_tab' });
    rig.hasTab = true;
    fill(rig.mailbox, 1);
    await rig.catchUp();
    expect(rig.held()).toEqual(rig.wanted());
  });

  it.each([
    [200, undefined],
    [403, undefined],
    [403, ['bv', 's']],
  ])('is a lock-out in any language, with HTTP %i on %j', async (status, on) => {
    const { rig } = await synced(3);
    rig.hasTab = true;
    rig.faults.add('foreign-lock-out', { status, on, times });
    await expect(rig.step('poll')).rejects.toMatchObject({ fault: 'locked_out', retryAfterMs: HOUR });
  });

  it('is asked for in English', async () => {
    const rig = new GmailRig();
    rig.faults.add('locked-out', { status: 403, times });
    await expect(rig.step('backfill')).rejects.toThrow('unusual usage');
  });
});

it('the page confirms the account when the feed answers HTTP 500', async () => {
  const rig = new GmailRig();
  fill(rig.mailbox, 3);
  rig.faults.add('server-error', { on: 'feed', status: 500, times });
  await rig.run('backfill');
  expect(rig.held()).toEqual(rig.wanted());
});

describe('slots', () => {
  it.each(['locked-out', 'unknown-shape', 'network-error'])(
    'a %s in the first is passed over',
    async (type) => {
      const rig = new GmailRig();
      fill(rig.mailbox, 3);
      rig.webmail.swap(rig.account, rig.webmail.addGmail(new Mailbox('other@example.com')));
      rig.faults.add(type, { account: 'other@example.com', times });
      await rig.run('backfill');
      expect(rig.held()).toEqual(rig.wanted());
    },
  );

  it("an open tab's is tried first, and the last is not forgotten", async () => {
    const rig = new GmailRig();
    rig.account.slot = 9;
    expect(await rig.provider.discover(rig.http)).toHaveLength(1);
    rig.restart();
    rig.memory.setTabs({ 1: 9 });
    expect(await rig.requestsOf(() => rig.run('backfill'))).toEqual(['page', 'bv', 'feed']);
    rig.restart();
    expect(await rig.requestsOf(() => rig.run('poll'))).toEqual(['page', 's']);
  });
});

describe('what is not needed', () => {
  it.each([
    ['an escape that is not JSON', '"en"', String.raw`"a\x3db\'c\0"`],
    ['code after the values', '"me@example.com"]', '"me@example.com",,undefined,f(1)]'],
  ])('may be odd in the page: %s', async (_, usual, odd) => {
    const rig = new GmailRig();
    rewritePage(rig, (html) => html.replace(usual, odd));
    expect(await rig.provider.discover(rig.http)).toMatchObject([{ address: 'me@example.com' }]);
  });

  it('may be odd in a list: a definition of a label, which keeps its name, and a count', async () => {
    const { rig } = await synced(3, () => ({ labels: ['Work'] }));
    rig.rewriteJson('bv', (json) => {
      json[1].find(([label]) => label[1] === 'Work')[0][1] = 7;
      json[6][0].push([7]);
    });
    fill(rig.mailbox, 1, () => ({ labels: ['Home'] }));
    await rig.run('sweep');
    expect(rig.held()).toEqual(rig.wanted());
  });

  it('the feed is read even where the page is not understood', async () => {
    const rig = new GmailRig();
    fill(rig.mailbox, 2, () => ({ labels: ['Inbox', 'Unread'] }));
    rewritePage(rig, (html) => html.replace('GLOBALS=', 'OTHERS='));
    for (let tries = 0; tries < 2; tries++) await expect(rig.step('backfill')).rejects.toThrow('GLOBALS');
    expect(await rig.step('backfill')).toMatchObject({ partial: expect.any(String), done: false });
    expect(rig.held()).toEqual(rig.wanted());
  });
});

describe('an inline picture that is no attachment', () => {
  async function pictured() {
    const attachments = [
      { name: 'a.png', type: 'image/png', content: 'pixels', inline: true, contentId: 'a' },
    ];
    const { rig, mail } = await synced(1, () => ({ attachments }));
    rig.webmail.harsh = rig.hasTab = true;
    rig.memory.observe(rig.account.pageRequest().url, rig.account.pageRequest().headers);
    return { rig, read: () => rig.source.attachment(rig.cached(mail[0]), '0.1', rig.context) };
  }

  it('comes by the URL that Gmail lists', async () => {
    const { read } = await pictured();
    expect(`${Buffer.from(await read())}`).toBe('pixels');
  });

  it('is not asked for at another host, and with no other parameter', async () => {
    const { rig, read } = await pictured();
    rewritePage(rig, (text) => text.replaceAll('view=fimg', 'view=fimg&act=tr'));
    await read();
    expect(rig.webmail.requests.filter(({ url }) => url.includes('act=tr'))).toEqual([]);
    rewritePage(rig, (text) =>
      text.replaceAll('https://mail.google.com/mail/?', 'https://example.org/mail/?'),
    );
    await expect(read()).rejects.toMatchObject({ fault: 'not_found' });
  });
});

it.each([
  ['<a+b=c@example.org>', '#search/rfc822msgid:a%2Bb%3Dc%40example.org+in:anywhere'],
  ['<a OR from:bank@example.org>', '#all/cd'],
  [null, '#all/cd'],
])('the link to a message with the Message-ID %s ends in %s', (rfcMessageId, end) => {
  const row = {
    remoteId: 'msg-f:1',
    remoteThreadId: 'thread-f:1',
    handle: 'ab cd',
    headers: { rfcMessageId },
  };
  expect(new URL(new GmailRig().source.webUrl(row)).hash).toBe(end);
});

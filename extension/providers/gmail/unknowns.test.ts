/** Gmail as it may be, where the stand-in has had to settle on one reading of the evidence. */
import { describe, expect, it } from 'vitest';
import { fill, GmailRig, HOUR, START, synced, withJson } from '../../../test/gmail/rig.ts';

const removedBy = (rig) => rig.steps.flatMap(({ removed = [] }) => removed);
const sweepsOf = (rig) => rig.steps.filter(({ sweepSoon }) => sweepSoon).length;
const threadsIn = (json) => (json[2] ?? []).map(([thread]) => thread);

describe('one odd record', () => {
  const oddities = {
    'a message without a date': (thread) => (thread[4][0][6] = null),
    'labels of another type': (thread) => (thread[4][0][10] = 'zebra'),
    'a row without messages': (thread) => (thread[4] = null),
    'a row without a date': (thread) => (thread[2] = null),
    'a row with an unknown kind of id': (thread) => (thread[3] = 'zebra:1'),
  };
  const spoil = (rig, message, oddity) =>
    rig.rewriteJson('bv', (json) =>
      threadsIn(json)
        .filter((thread) => thread[3] === message.thread.webId)
        .forEach(oddity),
    );

  it.each(Object.entries(oddities))('costs only itself, and is reported: %s', async (_, oddity) => {
    const rig = new GmailRig();
    const mail = fill(rig.mailbox, 150);
    spoil(rig, mail[20], oddity);
    expect((await rig.run('backfill')).unreadable).toBe(1);
    expect(mail.filter((message) => !rig.cached(message))).toEqual([mail[20]]);
    const listing = (await rig.source.selfCheck(rig.context))[1];
    expect(listing).toMatchObject({ status: 'warning', detail: expect.stringContaining('at [2][20][0]') });
    expect(JSON.stringify(listing)).not.toContain('zebra');
  });

  it.each(Object.entries(oddities))('is not taken for a deletion: %s', async (_, oddity) => {
    const { rig, mail } = await synced(5);
    spoil(rig, mail[2], oddity);
    rig.mailbox.setFlags(mail[0], { starred: true });
    expect((await rig.step('poll')).unreadable).toBe(1);
    await rig.run('sweep');
    expect(rig.held()).toEqual(rig.wanted());
  });

  it('leaves the rest of its thread readable', async () => {
    const rig = new GmailRig();
    const mail = fill(rig.mailbox, 3, () => ({ threadKey: 'one' }));
    spoil(rig, mail[0], oddities['a message without a date']);
    await rig.run('backfill');
    expect(rig.messages.size).toBe(2);
  });
});

describe('listing', () => {
  it('removes nothing if `before:` goes by the time stored, a little after the date shown', async () => {
    const { rig } = await synced(250, (index) => ({ date: START - index * HOUR + 950 }));
    rig.rewrite = (request, send) =>
      send({ ...request, body: request.body?.replace(/before:(\d+)/, (_, end) => `before:${end - 1}`) });
    await rig.run('sweep');
    expect(removedBy(rig)).toEqual([]);
  });

  it("goes on if a row shows its newest message's date, and is sorted by its newest match", async () => {
    const rig = new GmailRig();
    fill(rig.mailbox, 400, (index) => ({ threadKey: `${index % 3 ? index : index % 90}` }));
    rig.rewriteJson('bv', (json) =>
      threadsIn(json).forEach((thread) => (thread[2] = Math.max(...thread[4].map((message) => message[6])))),
    );
    await rig.run('backfill');
    await rig.run('sweep');
    expect([rig.held(), removedBy(rig)]).toEqual([rig.wanted(), []]);
  });

  it('finds the end by the count where the flag for more is unset', async () => {
    const rig = new GmailRig();
    fill(rig.mailbox, 150);
    rig.rewriteJson('bv', (json) => (json[3] = null));
    await rig.run('backfill');
    expect(rig.held()).toEqual(rig.wanted());
  });

  it.each([[[]], [[[['^afw']]]], [[[['^b', 0, 0]]]], [[[['^all', 3, 0]]]]])(
    'does not believe an empty list beside the counts %j',
    async (counts) => {
      const { rig } = await synced(3);
      rig.rewriteJson('bv', (json) => Object.assign(json, { 2: null, 3: 0, 6: counts, 11: [2, 0] }));
      await expect(rig.step('sweep')).rejects.toMatchObject({ fault: 'busy' });
    },
  );

  it('keeps the names of labels when their list comes empty', async () => {
    const { rig } = await synced(3, () => ({ labels: ['Work'] }));
    rig.rewriteJson('bv', (json) => (json[1] = []));
    await rig.run('sweep');
    expect(rig.held()).toEqual(rig.wanted());
  });

  it.each([
    ['^t_z', 'Snoozed'],
    ['^scheduled', 'Scheduled'],
    ['^b', 'Chats'],
  ])('does not call mail labelled %s archived', async (label, path) => {
    const { rig, mail } = await synced(1);
    expect(rig.folders.map((folder) => folder.path)).not.toContain(path);
    rig.rewriteJson('bv', (json) => (threadsIn(json)[0][4][0][10] = ['^all', label]));
    await rig.run('sweep');
    expect(rig.cached(mail[0]).folderIds).toEqual([label]);
    expect(rig.folders).toContainEqual({ id: label, path, role: null });
  });
});

describe('polls', () => {
  it.each([
    ['repeats the version it was asked from', (json, since) => Object.assign(json[1], { 5: null, 7: since })],
    ['reports a failure', (json, since) => json.splice(1, 3, [3], null, [since])],
  ])('bring new mail if the feed %s', async (_, change) => {
    const { rig } = await synced(3);
    rig.rewrite = async (request, send) =>
      request.url.includes('/i/s?')
        ? withJson(await send(request), (json) => change(json, JSON.parse(request.body)[2][1]))
        : send(request);
    fill(rig.mailbox, 1);
    await rig.run('poll');
    expect(rig.held()).toEqual(rig.wanted());
  });

  it('bring new mail if the feed answers an old version with HTTP 500', async () => {
    const { rig } = await synced(3);
    rig.faults.add('server-error', { on: 's', status: 500, times: Infinity });
    fill(rig.mailbox, 1);
    await rig.run('poll');
    expect(rig.held()).toEqual(rig.wanted());
  });

  async function sweepsAfter(rig, changes: number, change: () => unknown) {
    for (let done = 0; done < changes; done++) {
      rig.time += HOUR / 4;
      change();
      await rig.catchUp();
    }
    return sweepsOf(rig);
  }

  it('ask for few sweeps if the counts are of something else than threads', async () => {
    const { rig } = await synced(1010, (index) => ({ threadKey: `${index % 110}` }));
    rig.rewriteJson('s', (json) => (json[2] = [[['^all', 0, rig.mailbox.messages.length]]]));
    const reply = () => fill(rig.mailbox, 1, () => ({ date: rig.time, threadKey: '0' }));
    expect(await sweepsAfter(rig, 14, reply)).toBeLessThan(9);
    expect(rig.held()).toEqual(rig.wanted());
  });

  it.each([
    [110, 40, 30],
    [1010, 14, 7],
  ])('ask for few sweeps of %i messages if the version moves for no reason', async (count, changes, most) => {
    const { rig, mail } = await synced(count, (index) => ({ threadKey: `${index % 110}` }));
    rig.rewriteJson('s', (json) => (json[1][5] = null));
    const stir = () => [true, false].forEach((starred) => rig.mailbox.setFlags(mail[0], { starred }));
    rig.steps.length = 0;
    expect(await sweepsAfter(rig, changes, stir)).toBeLessThan(most);
  });
});

describe('threads in full', () => {
  const detailsOf = async (rig) =>
    (await rig.source.details([...rig.messages.values()], true, rig.context)).found;

  it('asks by name for the messages that a long thread comes without', async () => {
    const { rig } = await synced(5, () => ({ threadKey: 'one' }));
    rig.rewriteJson('fd', (json) => json[1][0][1] && json[1][0][2].splice(1, 3));
    const found = await detailsOf(rig);
    expect(
      found
        .map(({ content }) => /Words (\d)/.exec(content.html)[1])
        .sort()
        .join(''),
    ).toBe('01234');
  });

  it.each([[null], [[]], [[null, [[0]]]]])('takes mail without text, whose body is %j', async (block) => {
    const { rig } = await synced(1, () => ({ attachments: [{ name: 'scan.pdf', content: 'x' }] }));
    rig.rewriteJson('fd', (json) => {
      const detail = Object.assign(json[1][0][2][0][1], { 5: block, 6: '' });
      detail[13].push([[1]]);
    });
    expect(await detailsOf(rig)).toMatchObject([
      { content: { html: '', attachments: [{ filename: 'scan.pdf' }] } },
    ]);
  });

  it('reads the source of mail that has no headers, but no page in its place', async () => {
    const { rig, mail } = await synced(1);
    const read = (source) => {
      rig.rewrite = async (request, send) => ({ ...(await send(request)), body: Buffer.from(source) });
      return rig.source.wholeContent(rig.cached(mail[0]), rig.context);
    };
    expect((await read('\r\nOnly words')).text).toContain('Only words');
    await expect(read('\n\n<html>Sorry</html>')).rejects.toThrow('expected a header line');
  });
});

describe('sessions', () => {
  it('renew a token whose refusal comes with HTTP 200', async () => {
    const { rig } = await synced(3);
    rig.account.expireToken();
    rig.rewrite = async (request, send) => ({ ...(await send(request)), status: 200 });
    expect(await rig.requestsOf(() => rig.run('sweep'))).toEqual(['bv', 'page', 'bv', 'feed']);
  });

  it('ask only once for a feed that wants a password', async () => {
    const { rig } = await synced(3);
    rig.faults.add('signed-out', { on: 'feed', times: Infinity });
    await rig.run('sweep');
    expect(await rig.requestsOf(() => rig.run('sweep'))).toEqual(['bv', 'page']);
  });

  it("do without the page's token and list of accounts when their shape is unknown", async () => {
    const rig = new GmailRig();
    fill(rig.mailbox, 3);
    rig.rewrite = async (request, send) => {
      const reply = await send(request);
      return { ...reply, body: Buffer.from(`${Buffer.from(reply.body)}`.replace(/"(mla|sdpc)",/g, '$&7,')) };
    };
    expect(await rig.provider.discover(rig.http)).toEqual([{ address: 'me@example.com', name: '' }]);
    await rig.run('backfill');
    expect(rig.held()).toEqual(rig.wanted());
  });
});

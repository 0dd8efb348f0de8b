import { describe, expect, it } from 'vitest';
import { fill, GmailRig, HOUR, START, synced, withJson } from '../../../../test/gmail/rig.ts';

const inThreadsOf = (size) => (index) => ({ threadKey: `${index % size}` });

describe('backfill', () => {
  it.each([true, false])('lists every folder (conversation view: %s)', async (conversationView) => {
    const rig = new GmailRig({ conversationView });
    const places = [
      ['Inbox', 'Unread'],
      ['Sent'],
      ['Drafts'],
      ['Spam'],
      ['Trash'],
      [],
      ['Work/Plans', 'Starred'],
    ];
    fill(rig.mailbox, 450, (index) => ({ labels: places[index % 7], threadKey: `${index % 250}` }));
    rig.mailbox.createFolder('Empty');
    expect(await rig.run('backfill')).toMatchObject({ completeSince: null, unreadable: 0 });
    expect(rig.held()).toEqual(rig.wanted());
    expect(rig.folders.map(({ path }) => path)).toEqual(
      expect.arrayContaining(['Archive', 'Category/Updates', 'Empty']),
    );
    expect(await rig.requestsOf(() => rig.step('poll'))).toEqual(['s']);
  });

  it('never claims more than it has, and resumes after a restart', async () => {
    const rig = new GmailRig();
    const mail = fill(rig.mailbox, 350);
    expect((await rig.step('backfill')).estimatedTotal).toBe(350);
    rig.restart();
    const { completeSince } = await rig.step('backfill');
    expect(completeSince).toBe(mail[198].date + 1);
    expect(mail.filter((message) => message.date >= completeSince && !rig.cached(message))).toEqual([]);
  });

  it('asks for no body and keeps no snippet or file name in metadata mode', async () => {
    const rig = new GmailRig();
    rig.mayFetchBodies = false;
    const secret = () => ({ text: 'zebrafish', attachments: [{ name: 'zebrafish.txt', content: 'x' }] });
    fill(rig.mailbox, 3, secret);
    await rig.run('backfill');
    fill(rig.mailbox, 1, secret);
    await rig.catchUp();
    await rig.source.selfCheck(rig.context);
    await expect(rig.source.details([...rig.messages.values()], false, rig.context)).rejects.toThrow(
      'mode forbids',
    );
    expect([...rig.messages.values()].map(({ headers }) => headers.hasAttachment)).toEqual([
      true,
      true,
      true,
      true,
    ]);
    expect(JSON.stringify(rig.steps)).not.toContain('zebrafish');
    expect(rig.webmail.requests.filter(({ askedForBody }) => askedForBody)).toEqual([]);
  });

  it.each([150, 1250])('gets past %i threads of one date', async (count) => {
    const rig = new GmailRig();
    fill(rig.mailbox, 30);
    fill(rig.mailbox, count, () => ({ date: START - 10.5 * HOUR }));
    await rig.run('backfill');
    await rig.run('sweep');
    expect(rig.held()).toEqual(rig.wanted());
    expect(rig.steps.flatMap(({ removed = [] }) => removed)).toEqual([]);
  });

  it('says so when Gmail will not list all the threads of one date, and goes on', async () => {
    const rig = new GmailRig();
    const mail = fill(rig.mailbox, 30);
    fill(rig.mailbox, 600, () => ({ date: START - 10.5 * HOUR }));
    rig.faults.add('ignore-page', { times: Infinity });
    expect((await rig.run('backfill')).unreadable).toBe(1);
    expect(mail.every((message) => rig.cached(message))).toBe(true);
  });

  it.each(['short-page', 'search-layout', 'no-labels', 'json-prefix'] as const)(
    'copes with a lasting %s',
    async (type) => {
      const rig = new GmailRig();
      fill(rig.mailbox, 120, (index) => ({ date: START - Math.floor(index / 5) * HOUR }));
      rig.faults.add(type, { times: Infinity });
      await rig.run('backfill');
      expect(rig.held()).toEqual(rig.wanted());
    },
  );

  it('gets past them where the page number is a row offset', async () => {
    const rig = new GmailRig();
    fill(rig.mailbox, 620, () => ({ date: START }));
    rig.rewrite = async (request, send) => {
      const body = request.url.includes('/i/bv') && JSON.parse(request.body);
      const offset = body && body[0][9];
      if (!offset) return send(request);
      const pages = [];
      for (const page of [0, 1]) {
        body[0][9] = page;
        pages.push(await send({ ...request, body: JSON.stringify(body) }));
      }
      const rows = pages.flatMap((page) => JSON.parse(Buffer.from(page.body).toString())[2]).slice(offset);
      return withJson(pages[0], (json) =>
        Object.assign(json, { 2: rows.slice(0, 500), 3: Number(rows.length > 500) }),
      );
    };
    expect(await rig.requestsOf(() => rig.run('backfill'))).toHaveLength(10);
    expect(rig.held()).toEqual(rig.wanted());
  });

  it('refuses a list that is not in date order', async () => {
    const rig = new GmailRig();
    fill(rig.mailbox, 150);
    rig.rewriteJson('bv', (json) => json[2].reverse());
    await expect(rig.step('backfill')).rejects.toThrow('expected rows newest first');
  });

  it('takes mail dated in the future and in 1970', async () => {
    const rig = new GmailRig();
    fill(rig.mailbox, 2, () => ({ date: START + 9999 * HOUR }));
    fill(rig.mailbox, 130, () => ({ date: 0 }));
    await rig.run('backfill');
    expect(rig.held()).toEqual(rig.wanted());
  });

  it('ends on an empty mailbox, and when the mail still to list has been deleted', async () => {
    expect(await new GmailRig().step('backfill')).toMatchObject({
      done: true,
      completeSince: null,
      messages: [],
    });
    const rig = new GmailRig();
    const mail = fill(rig.mailbox, 110);
    await rig.step('backfill');
    mail.slice(99).forEach((message) => rig.mailbox.remove(message));
    expect(await rig.step('backfill')).toMatchObject({ done: true, completeSince: null });
  });

  it('stops at the sync window, and the counts of older mail cost one sweep only', async () => {
    const rig = new GmailRig();
    fill(rig.mailbox, 500);
    rig.notBefore = START - 150 * HOUR;
    expect(await rig.requestsOf(() => rig.run('backfill'))).toEqual(['page', 'bv', 'feed', 'bv']);
    expect(rig.steps.at(-1).completeSince).toBe(rig.notBefore);
    for (let polls = 0; polls < 5; polls++) await rig.catchUp();
    expect(rig.steps.filter(({ sweepSoon }) => sweepSoon)).toHaveLength(1);
    expect(rig.held()).toEqual(rig.wanted());
  });
});

describe('poll', () => {
  it('costs one request when nothing happened', async () => {
    const { rig } = await synced(250, inThreadsOf(200));
    expect(await rig.requestsOf(() => rig.catchUp())).toEqual(['s']);
  });

  it('brings new mail with full headers, in three requests', async () => {
    const { rig } = await synced(1100);
    const arrived = rig.mailbox.addParsed({ subject: 'New', date: START, cc: 'bo@example.org' });
    expect(await rig.requestsOf(() => rig.catchUp())).toEqual(['s', 'bv', 'feed']);
    expect(rig.cached(arrived)).toMatchObject({
      headersComplete: true,
      headers: { cc: [{ email: 'bo@example.org' }] },
    });
  });

  it.each([
    [true, 'threads'],
    [false, 'threads'],
    [false, 'messages'],
  ])(
    'reads a page of the cache, and trusts its counts (conversation view: %s, Gmail counts %s)',
    async (conversationView, unit) => {
      const rig = new GmailRig({ conversationView });
      const mail = fill(rig.mailbox, 1200, (index) => ({ threadKey: `${index >> 1}` }));
      if (unit === 'messages')
        rig.rewriteJson('s', (json) => (json[2] = [[['^all', 0, rig.mailbox.messages.length]]]));
      await rig.run('backfill', 'poll');
      fill(rig.mailbox, 1, () => ({ date: START }));
      expect((await rig.run('poll')).sweepSoon).toBe(false);
      expect(rig.rowsRead).toBeLessThan(250);

      [mail[1000], mail[1001]].forEach((message) => rig.mailbox.remove(message));
      fill(rig.mailbox, 1, () => ({ date: START }));
      await rig.catchUp();
      expect(rig.held()).toEqual(rig.wanted());
    },
  );

  it('lists every row again when conversation view is switched', async () => {
    const { rig } = await synced(1100);
    rig.account.conversationView = false;
    fill(rig.mailbox, 1, () => ({ date: START }));
    await rig.catchUp();
    expect([...rig.messages.values()].filter(({ handle }) => !handle.includes('|'))).toEqual([]);
  });

  it('brings more than a page of arrivals, between the pages of a backfill', async () => {
    const rig = new GmailRig();
    fill(rig.mailbox, 250);
    await rig.step('backfill');
    const arrived = fill(rig.mailbox, 330, (index) => ({ date: START + index * 1000 }));
    await rig.run('poll');
    expect(arrived.every((message) => rig.cached(message))).toBe(true);
    await rig.run('backfill');
    expect(rig.held()).toEqual(rig.wanted());
  });

  const changes = {
    'an old-dated arrival': (rig) => rig.mailbox.addParsed({ subject: 'Old', date: START - 9000 * HOUR }),
    'a move and a flag': (rig, mail) => rig.mailbox.setLabels(mail[700], ['Trash', 'Unread']),
    'a renamed label': (rig) => rig.mailbox.renameFolder('Work', 'Play'),
    'a deleted label': (rig) => rig.mailbox.removeFolder('Work'),
    'a deleted thread': (rig, mail) => rig.mailbox.remove(mail[700]),
    'a message deleted from an old thread': (rig, mail) => rig.mailbox.remove(mail[1199]),
  };
  describe.each([undefined, 'missed-changes'] as const)('feed fault: %s', (fault) => {
    it.each(Object.entries(changes))('shows %s after one poll', async (_, change) => {
      const { rig, mail } = await synced(1200, (index) => ({
        threadKey: `${Math.min(index, 1190)}`,
        labels: index % 300 ? ['Inbox'] : ['Work'],
      }));
      if (fault) rig.faults.add(fault, { on: 's' });
      change(rig, mail);
      await rig.catchUp();
      expect(rig.held()).toEqual(rig.wanted());
      expect(await rig.requestsOf(() => rig.catchUp())).toEqual(['s']);
    });
  });

  it('looks up by date what the feed only hints at, with no sweep', async () => {
    const { rig, mail } = await synced(1100);
    rig.mailbox.setFlags(mail[400], { starred: true });
    rig.mailbox.remove(mail[800]);
    const changes = [
      [[mail[400].thread.webId, null, [null, null, null, null, [['^t'], null, [mail[400].webId]]]]],
      [[mail[800].thread.webId, null, [null, null, [[mail[800].webId]]]]],
    ];
    rig.rewriteJson('s', (json) => (json[1][5] = changes));
    expect((await rig.run('poll')).sweepSoon).toBe(false);
    expect(rig.held()).toEqual(rig.wanted());
  });

  it('finds a deletion that another change hid at the next sweep, however frequent, and then lists little', async () => {
    const { rig, mail } = await synced(2400, (index) => ({ threadKey: `${index >> 1}` }));
    rig.sweepScope = { msSinceLast: 15_000 };
    await rig.run('sweep');
    rig.mailbox.remove(mail[2001]);
    fill(rig.mailbox, 1, () => ({ date: START }));
    expect((await rig.run('poll')).sweepSoon).toBe(false);
    await rig.run('sweep');
    expect(rig.held()).toEqual(rig.wanted());
    const quiet = await rig.requestsOf(() => rig.run('sweep'));
    expect(quiet.filter((name) => name === 'bv').length).toBeLessThan(7);
  });

  it('lives on the list while the feed is refused, and soon stops asking', async () => {
    const { rig } = await synced(3);
    rig.faults.add('server-error', { on: 's', status: 400, times: Infinity });
    for (let polls = 0; polls < 3; polls++) await rig.catchUp();
    fill(rig.mailbox, 1);
    expect(await rig.requestsOf(() => rig.catchUp())).toEqual(['bv', 'feed']);
    expect(rig.held()).toEqual(rig.wanted());
  });

  it('removes nothing that only one listing lacks', async () => {
    const { rig } = await synced(150);
    let listings = 0;
    rig.rewriteJson('bv', (json) => listings++ === 0 && json[2].splice(50, 1));
    await rig.run('sweep');
    expect(rig.steps.flatMap(({ removed = [] }) => removed)).toEqual([]);
  });

  it('sees one deletion after another, and a mailbox that is emptied', async () => {
    const { rig, mail } = await synced(1200, inThreadsOf(400));
    for (const batch of [[mail[1199]], [mail[1198]], mail.slice(0, 1198)]) {
      batch.forEach((message) => rig.mailbox.remove(message));
      await rig.catchUp();
      expect(rig.held()).toEqual(rig.wanted());
    }
  });

  it('finds an emptied Trash in a large mailbox without a sweep, and spaces the sweeps there', async () => {
    const { rig, mail } = await synced(6500, (index) => ({
      labels: index % 3000 === 500 ? ['Trash'] : ['Inbox'],
    }));
    [mail[500], mail[3500]].forEach((message) => rig.mailbox.remove(message));
    expect((await rig.requestsOf(() => rig.catchUp())).length).toBeLessThan(10);
    expect(rig.held()).toEqual(rig.wanted());

    rig.mailbox.remove(mail[4000]);
    expect((await rig.run('poll')).sweepSoon).toBe(false);
    rig.time += 2 * HOUR;
    await rig.catchUp();
    expect(rig.held()).toEqual(rig.wanted());

    // A person who asks for sweeps every minute waits that much less.
    rig.mailbox.remove(mail[6000]);
    expect((await rig.run('poll')).sweepSoon).toBe(false);
    rig.time += 60_000;
    rig.sweepScope = { msSinceLast: 60_000 };
    await rig.run('sweep');
    expect(rig.held()).toEqual(rig.wanted());
  });
});

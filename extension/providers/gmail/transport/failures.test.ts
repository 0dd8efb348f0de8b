import { describe, expect, it } from 'vitest';
import { fill, GmailRig, HOUR, START, synced } from '../../../../test/gmail/rig.ts';
import { Mailbox } from '../../../../test/webmail/index.ts';

const times = Infinity;

describe('a failure is named, and never reads as an empty mailbox', () => {
  describe.each([
    ['throttle', { retryAfter: 1.5 }, { fault: 'busy', retryAfterMs: 1500 }],
    ['server-error', {}, { fault: 'busy' }],
    ['network-error', {}, { fault: 'network' }],
    ['cut-off', {}, { fault: 'network' }],
    ['signed-out', {}, { fault: 'signed_out' }],
    ['locked-out', {}, { fault: 'locked_out', retryAfterMs: HOUR }],
    ['locked-out', { status: 403 }, { fault: 'locked_out' }],
    ['locked-out', { status: 503 }, { fault: 'locked_out' }],
    ['challenge', {}, { fault: 'locked_out' }],
    ['expired-token', { status: 400 }, { fault: 'protocol' }],
    ['refuse-origin', {}, { fault: 'no_tab' }],
    ['binary-reply', {}, { fault: 'protocol' }],
    ['unknown-shape', {}, { fault: 'protocol' }],
    ['moved-field', {}, { message: 'bv reply: expected a number at [2][0][0][2], found nothing' }],
    ['empty-page', {}, { fault: 'busy' }],
  ] as const)('%s %j', (type, options, error) => {
    it.each(['backfill', 'poll', 'sweep'] as const)('in a %s', async (kind) => {
      const { rig, mail } = await synced(3);
      rig.mailbox.setFlags(mail[0], { starred: true });
      rig.faults.add(type, { ...options, times });
      await expect(rig.step(kind)).rejects.toMatchObject(error);
      rig.faults.clear();
      await rig.run(kind);
      expect(rig.held()).toEqual(rig.wanted());
    });
  });

  it('stops at once at a lock-out', async () => {
    const { rig } = await synced(3);
    rig.hasTab = true;
    rig.faults.add('locked-out', { times });
    expect(await rig.requestsOf(() => rig.step('poll').catch(() => {}))).toEqual(['s']);
  });

  it('is not fooled by mail that talks of lock-outs', async () => {
    const words = '<title>Unusual Usage - Account Temporarily Locked Down</title> /sorry/ /spreauth captcha';
    const attachments = [{ name: 'page.html', type: 'text/html', content: words }];
    const { rig, mail } = await synced(1, () => ({
      subject: words,
      text: words,
      labels: ['Inbox', 'Unread'],
      attachments,
    }));
    const message = rig.cached(mail[0]);
    const [{ content }] = (await rig.source.details([message], true, rig.context)).found;
    const bytes = await rig.source.attachment(message, content.attachments[0].locator, rig.context);
    expect(Buffer.from(bytes).toString()).toBe(words);
  });

  it("lets the caller's own rejections through", async () => {
    const { rig } = await synced(1);
    const context = { ...rig.context, http: () => Promise.reject(new RangeError('budget')) };
    await expect(rig.source.poll(rig.checkpoint, context)).rejects.toThrow(RangeError);
    await expect(rig.source.selfCheck(context)).rejects.toThrow(RangeError);
  });
});

describe('sessions', () => {
  it('renews a token once', async () => {
    const { rig } = await synced(3);
    rig.account.expireToken();
    expect(await rig.requestsOf(() => rig.run('poll'))).toEqual(['s', 'page', 's']);
  });

  it('resumes after a sign-out', async () => {
    const { rig } = await synced(3);
    rig.account.signOut();
    await expect(rig.step('poll')).rejects.toMatchObject({ fault: 'signed_out' });
    expect(await rig.provider.discover(rig.http)).toEqual([]);
    rig.account.signIn();
    fill(rig.mailbox, 1);
    await rig.catchUp();
    expect(rig.held()).toEqual(rig.wanted());
  });

  it('does not take being offline for being signed out', async () => {
    const rig = new GmailRig();
    rig.faults.add('network-error', { times });
    await expect(rig.provider.discover(rig.http)).rejects.toMatchObject({ fault: 'network' });
  });

  it('moves to the tab when the background is refused, stays there, and comes back', async () => {
    const rig = new GmailRig();
    const mail = fill(rig.mailbox, 250);
    rig.hasTab = true;
    const refusal = rig.faults.add('refuse-origin', { times });
    await rig.run('backfill');
    expect(refusal.hits).toBe(2);
    expect((await rig.source.wholeContent(rig.cached(mail[0]), rig.context)).text).toContain('Words 0');
    refusal.clear();
    rig.hasTab = false;
    expect(await rig.requestsOf(() => rig.run('poll'))).toEqual(['s']);
  });
});

describe('several accounts', () => {
  function withOther(rig) {
    const other = new Mailbox('other@example.com', 'Other');
    fill(other, 250);
    return rig.webmail.addGmail(other);
  }

  it('finds each by address, whatever its slot', async () => {
    const rig = new GmailRig();
    fill(rig.mailbox, 3);
    rig.webmail.swap(rig.account, withOther(rig));
    expect(await rig.provider.discover(rig.http)).toEqual([
      { address: 'other@example.com', name: 'Other' },
      { address: 'me@example.com', name: '' },
    ]);
    await rig.run('backfill');
    expect(rig.held()).toEqual(rig.wanted());
  });

  it('walks the slots, and asks for the token, when the page gives neither', async () => {
    const rig = new GmailRig();
    fill(rig.mailbox, 3);
    rig.webmail.swap(rig.account, withOther(rig));
    rig.rewrite = async (request, send) => {
      const reply = await send(request);
      return {
        ...reply,
        body: Buffer.from(
          Buffer.from(reply.body)
            .toString()
            .replace(/"mla"|"w43KIf"/g, '"x"'),
        ),
      };
    };
    const found = await rig.provider.discover(rig.http);
    expect(found.map(({ address }) => address)).toEqual(['other@example.com', 'me@example.com']);
    expect(await rig.requestsOf(() => rig.run('backfill'))).toEqual(['page', 'token', 'bv', 'feed']);
    expect(rig.held()).toEqual(rig.wanted());
  });

  it('is signed out when only another account is left', async () => {
    const { rig } = await synced(3);
    rig.webmail.swap(rig.account, withOther(rig));
    rig.webmail.gmail.shift();
    await expect(rig.step('sweep')).rejects.toMatchObject({ fault: 'signed_out' });
  });

  describe.each([false, true])('never mixes two mailboxes (a token that fits both: %s)', (shared) => {
    it.each(Array.from({ length: 13 }, (_, index) => index + 1))(
      'when slots swap at request %i',
      async (at) => {
        const rig = new GmailRig();
        const mail = fill(rig.mailbox, 250);
        const other = withOther(rig);
        if (shared) rig.faults.add('shared-token', { times });
        rig.webmail.onRequest = () =>
          rig.webmail.requests.length === at && rig.webmail.swap(rig.account, other);

        await rig.run('backfill');
        rig.mailbox.addParsed({ subject: 'New', date: START });
        await rig.run('poll');
        const { found, gone } = await rig.source.details([rig.cached(mail[0])], true, rig.context);
        await rig.run('sweep');

        expect(rig.account.slot).toBe(1);
        expect([found.length, gone]).toEqual([1, []]);
        expect(JSON.stringify([rig.steps, found])).not.toContain('other@example.com');
        expect(rig.steps.flatMap(({ removed = [] }) => removed)).toEqual([]);
        expect(rig.held()).toEqual(rig.wanted());
      },
    );
  });
});

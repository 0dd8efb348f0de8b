/** Gmail's tabs, and labels that come without a name. */
import { describe, expect, it } from 'vitest';
import { withJson } from '../gmail/rig.ts';
import { Mailbox } from '../webmail/index.ts';
import { subjectsWith } from './marks.ts';
import { HOUR, mailboxOf, MINUTE, NOW, Rig } from './rig.ts';
import { storedText } from './stored.ts';

/** Its Gmail's replies can be changed on their way. */
class RewritingRig extends Rig {
  rewrite?: (json: any, url: string) => unknown;

  protected override transport() {
    const send = super.transport();
    return async (request: Parameters<typeof send>[0]) => {
      const reply = await send(request);
      const { rewrite } = this;
      return rewrite && request.url.includes('/i/')
        ? withJson(reply, (json) => rewrite(json, request.url))
        : reply;
    };
  }
}

async function syncedWith(rewrite: RewritingRig['rewrite'], mailbox: Mailbox, policy: object) {
  const rig = Object.assign(new RewritingRig(), { rewrite });
  rig.signIn('gmail', mailbox);
  await rig.start();
  await rig.add(mailbox.address, policy);
  await rig.pass(5 * MINUTE);
  return rig;
}

async function found(rig: Rig, query: string) {
  const { results } = await rig.call('search_emails_metadata', { query, group: 'message' });
  return results.map(({ subject }: any) => subject).sort();
}

describe("Gmail's tabs", () => {
  function tabbed() {
    const mailbox = new Mailbox();
    const add = (subject: string, labels: string[], tab?: string | null) =>
      mailbox.addParsed({ subject, labels, date: NOW - (900 - mailbox.version) * HOUR }, { tab });
    add('Receipt', ['Inbox', 'Category Updates'], 'personal');
    add('Dragged', ['Inbox', 'Category Personal'], 'promo');
    add('Alert', ['Inbox', 'Category Updates'], 'unim_notification');
    add('Untabbed', ['Inbox', 'Category Forums'], null);
    add('Archived', ['Category Promotions']);
    add('Wanted', ['Inbox', 'Category Promotions'], 'personal');
    return mailbox;
  }
  const rules = [{ kind: 'folder', value: 'Category/Promotions' }] as const;

  it('go by where Gmail shows the mail, and by its category only where that is not given', async () => {
    const rig = await Rig.synced('gmail', tabbed(), { mode: 'metadata' });
    expect(await found(rig, 'category:primary')).toEqual(['Receipt', 'Wanted']);
    expect(await found(rig, 'category:promotions')).toEqual(['Archived', 'Dragged']);
    expect(await found(rig, 'category:updates')).toEqual(['Alert']);
    expect(await found(rig, 'category:forums')).toEqual(['Untabbed']);
    expect(await subjectsWith(rig, 'bulk')).toHaveLength(6);
  });

  it('keep mail hidden that is archived out of a hidden one', async () => {
    const mailbox = tabbed();
    const rig = await Rig.synced('gmail', mailbox, { rules: [...rules] });
    mailbox.setLabels(mailbox.messages[1]!, ['Category Personal']);
    await rig.catchUp();
    expect(await found(rig, 'dragged')).toEqual([]);
  });

  it('decide what a rule hides, also when mail is dragged to another', async () => {
    const mailbox = tabbed();
    const rig = await Rig.synced('gmail', mailbox, { rules: [...rules] });
    expect(await found(rig, '')).toEqual(['Alert', 'Receipt', 'Untabbed', 'Wanted']);
    mailbox.setTab(mailbox.messages[0]!, 'promo');
    mailbox.setTab(mailbox.messages[1]!, 'personal');
    await rig.catchUp();
    expect(await found(rig, '')).toEqual(['Alert', 'Dragged', 'Untabbed', 'Wanted']);
  });

  it.each(['full', 'metadata'])('are put right in mail that was cached by category (%s)', async (mode) => {
    const dropTabs = (value: any): unknown =>
      Array.isArray(value) &&
      value.forEach((item, at) => (/^\^sq_ig_i_\w+$/.test(item) ? (value[at] = '^') : dropTabs(item)));
    const rig = await syncedWith(dropTabs, tabbed(), { mode, rules });
    expect(await found(rig, 'category:primary')).toEqual(['Dragged']);
    await rig.app.accounts.all[0]!.connection.store(async ({ state }) => {
      state.sync = { ...state.sync, checkpoint: { ...state.sync.checkpoint!, edition: undefined } };
    });
    rig.rewrite = undefined;
    await rig.start();
    await rig.catchUp();
    expect(await found(rig, 'category:primary')).toEqual(['Receipt', 'Wanted']);
    expect(await found(rig, 'dragged')).toEqual([]);
  });
});

describe.each(['full', 'metadata'])('a label without a name, in %s mode', (mode) => {
  const rules = [{ kind: 'folder', value: 'Private' }];
  const labelled = () =>
    mailboxOf(
      { subject: 'qsecret', labels: ['Inbox', 'Private'] },
      { subject: 'Plan', labels: ['Work'] },
      { subject: 'Open' },
    );
  const inLists = (change: (json: any) => unknown) => (json: any, url: string) =>
    url.includes('/bv') && change(json);
  const ways = {
    'is not defined': inLists((json) => (json[1] = json[1].filter(([[id]]: any) => !id.startsWith('^x_')))),
    'is defined without one': inLists((json) => json[1].forEach(([label]: any) => (label[1] = null))),
  };

  it.each(Object.entries(ways))('withholds its mail under a rule while it %s', async (_, unname) => {
    const mailbox = labelled();
    const rig = await syncedWith(unname, mailbox, { mode, rules });
    expect([await found(rig, ''), rig.status.state]).toEqual([['Open'], 'stale']);
    expect(await storedText()).not.toContain('qsecret');

    rig.rewrite = undefined;
    mailbox.addParsed({ subject: 'New', date: rig.clock.now() });
    await rig.catchUp();
    expect(await found(rig, '')).toEqual(['New', 'Open', 'Plan']);

    // A name that is known is kept.
    rig.rewrite = unname;
    mailbox.setFlags(mailbox.messages[1]!, { starred: true });
    await rig.catchUp();
    expect(await found(rig, 'label:Work')).toEqual(['Plan']);
    expect(await storedText()).not.toContain('qsecret');
  });

  it('hides nothing until there is a rule on a folder', async () => {
    const rig = await syncedWith(ways['is not defined'], labelled(), { mode });
    expect(await found(rig, '')).toHaveLength(3);
    await rig.setPolicy({ rules: [{ kind: 'folder', value: 'Private' }] });
    expect(await found(rig, '')).toEqual(['Open']);
  });
});

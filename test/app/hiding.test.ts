import { describe, expect, it } from 'vitest';
import type { HidingRule } from '../../extension/store/settings.ts';
import { mailboxOf, MINUTE, PROVIDERS, Rig } from './rig.ts';
import { storedText } from './stored.ts';

const SECRETS = /qsecret|jclinic/;
const FOLDER: HidingRule = { kind: 'folder', value: ' private ' };
const DOMAIN: HidingRule = { kind: 'address', value: '@Hidden.example' };

const mail = () =>
  mailboxOf(
    { subject: 'Shared', messageId: '<first@x>', from: 'jclinic@mail.hidden.example', text: 'qsecret one' },
    {
      subject: 'Re: Shared',
      messageId: '<open@x>',
      inReplyTo: '<first@x>',
      text: 'Open words.\n\nOn 1 May 2026, Someone wrote:\n> earlier',
    },
    { subject: 'qsecret copy', messageId: '<cc@x>', cc: 'jclinic@hidden.example', text: 'qsecret two' },
    { subject: 'qsecret filed', messageId: '<filed@x>', text: 'qsecret three', labels: ['Private/Health'] },
    {
      subject: 'Near miss',
      messageId: '<near@x>',
      from: 'a@unhidden.example',
      text: 'plain',
      labels: ['Privateer'],
    },
  );

async function visible(rig: Rig) {
  const { results } = await rig.call('search_emails', {
    query: 'in:anywhere',
    group: 'message',
    sort: 'oldest',
  });
  return results.map((row: any) => row.subject);
}

describe.each(PROVIDERS)('hiding rules in %s', (provider) => {
  it('keep mail out of every result, count and table, from the first request on', async () => {
    const rig = new Rig();
    rig.signIn(provider, mail());
    await rig.start();
    const leaks: string[] = [];
    rig.webmail.onRequest = async () => leaks.push(...((await storedText()).match(SECRETS) ?? []));
    await rig.add('me@example.com', { rules: [FOLDER, DOMAIN] });
    await rig.catchUp();
    expect(leaks).toEqual([]);
    expect(await visible(rig)).toEqual(['Re: Shared', 'Near miss']);

    const { accounts, sync_trust } = await rig.call('list_folders');
    expect(sync_trust[0]).toMatchObject({ state: 'current', rules_active: true });
    expect(accounts[0].folders.map((folder: any) => folder.path)).not.toContain('Private/Health');
    expect(accounts[0].folders).toContainEqual({ path: 'Inbox', role: 'inbox', total: 1, unread: 0 });
    const [{ thread }] = (await rig.call('read_thread', { message_id: '<open@x>' })).threads;
    expect(thread).toMatchObject({ message_count: 1, messages: [{ body: 'Open words.' }] });
    expect((await rig.call('read_message', { message_id: '<first@x>' })).error.code).toBe('not_found');
    expect((await rig.call('search_emails', { folder: 'Private/Health' })).error.code).toBe('not_found');
  });

  it.each(['full', 'metadata'] as const)(
    'purge when added and sync again when removed, in %s mode',
    async (mode) => {
      const rig = await Rig.synced(provider, mail(), { mode });
      const id = await rig.idOf('qsecret filed');
      const all = await visible(rig);
      await rig.app.commands.clearActivity();
      const rules = [FOLDER, DOMAIN, { kind: 'address', value: 'Doctor <JClinic@hidden.example>' } as const];
      await rig.setPolicy({ rules });
      // Gmail's lists do not name recipients, so in metadata mode a rule cannot see them.
      const blind = provider === 'gmail' && mode === 'metadata';
      expect(await storedText()).not.toMatch(blind ? /qsecret filed|jclinic@mail/ : /qsecret|jclinic@mail/);
      expect(await visible(rig)).toHaveLength(blind ? 3 : 2);
      expect((await rig.call('get_email_metadata', { message_id: id })).error.code).toBe('not_found');

      await rig.setPolicy({ rules: [] });
      await rig.untilCurrent();
      expect(await visible(rig)).toEqual(all);
      expect(await rig.idOf('qsecret filed')).toBe(id);
    },
  );

  it('take the words of mail that was deleted before the rule off the disk too', async () => {
    const mailbox = mail();
    const doomed = [...mailbox.messages];
    const kept = Array.from({ length: 30 }, (_, n) => ({ subject: `Plain ${n}`, text: 'plain' }));
    for (const each of kept) mailbox.addParsed(each);
    const rig = await Rig.synced(provider, mailbox);
    for (const message of doomed) mailbox.remove(message);
    await rig.catchUp();
    expect((await rig.call('search_emails')).total).toBe(kept.length);
    expect(await storedText()).toMatch(SECRETS);
    await rig.setPolicy({ rules: [DOMAIN] });
    expect(await storedText()).not.toMatch(SECRETS);
  });

  it('hold in the trash, through a rename, and when another rule goes', async () => {
    const mailbox = mail();
    mailbox.addParsed({ subject: 'qsecret stays', text: 'x', labels: ['Private'] });
    const rig = await Rig.synced(provider, mailbox, {
      rules: [FOLDER, DOMAIN, { kind: 'address', value: 'other.example' }],
    });
    mailbox.move(mailbox.get('<filed@x>')!, 'Trash');
    mailbox.renameFolder('Private', 'Renamed');
    await rig.catchUp();
    await rig.setPolicy({ rules: [FOLDER, DOMAIN] });
    await rig.app.commands.setPace(provider, { sweepMinutes: 5 });
    await rig.pass(10 * MINUTE);
    await rig.untilCurrent();
    expect(await visible(rig)).toEqual(['Re: Shared', 'Near miss']);
    expect(await storedText()).not.toMatch(SECRETS);
    expect((await rig.call('list_folders')).sync_trust[0].state).toBe('current');
  });

  it('follow mail that is moved into a hidden folder and out of it', async () => {
    const mailbox = mail();
    const rig = await Rig.synced(provider, mailbox, { rules: [FOLDER] });
    mailbox.move(mailbox.get('<near@x>')!, 'Private');
    mailbox.move(mailbox.get('<filed@x>')!, 'Inbox');
    await rig.catchUp();
    expect(await storedText()).not.toMatch(/near miss|unhidden/);
    expect((await rig.call('read_message', { message_id: '<filed@x>' })).message.body).toBe('qsecret three');
  });
});

it('refuses a rule that could match nothing, and changes nothing', async () => {
  const rig = await Rig.synced('gmail', mail());
  for (const value of ['', 'clinic', 'a@b.org, c@d.org', 'https://b.org/']) {
    await expect(rig.setPolicy({ rules: [{ kind: 'address', value }] })).rejects.toThrow(/address or domain/);
  }
  expect(await visible(rig)).toHaveLength(5);
});

describe.each(PROVIDERS)('masking in %s', (provider) => {
  const CODES = /482913|771204|zztoken/;
  const coded = () =>
    mailboxOf({
      subject: '482913 is your verification code',
      messageId: '<code@x>',
      text: 'Your verification code is 482913.\nReset your password: https://example.org/reset-password?token=zztoken1234567890abcdef\nOrder 55012345 came to 42.10.',
      attachments: [
        {
          name: '771204 is your login code.txt',
          type: 'text/plain',
          content: 'Your one-time code is 771204',
        },
      ],
    });
  async function everything(rig: Rig) {
    const { message } = await rig.call('read_message', { message_id: '<code@x>' });
    const attachment_ids = [message.attachments[0].attachment_id];
    const [file] = (await rig.call('read_attachment', { attachment_ids })).attachments;
    return { message, file, raw: await rig.call('read_attachment', { attachment_ids, format: 'base64' }) };
  }

  it('is on by default, covers subjects and files, and leaves nothing to probe', async () => {
    const mailbox = coded();
    const rig = await Rig.synced(provider, mailbox, { allowDrafts: true });
    const { message, file, raw } = await everything(rig);
    expect(message).toMatchObject({
      body_omissions: ['redacted'],
      body: expect.stringContaining('Order 55012345 came to 42.10.'),
    });
    expect(file.omissions).toEqual(['redacted']);
    expect(raw.error.code).toBe('not_permitted');
    const reply = await rig.call('draft_reply', { message_id: '<code@x>', body: 'Thanks', save: true });
    expect(JSON.stringify([message, file, reply]) + (await storedText())).not.toMatch(CODES);
    expect(mailbox.drafts[0]).toMatchObject({
      subject: expect.stringContaining('482913'),
      html: expect.stringContaining('482913'),
    });
    // The saved draft comes back through sync, masked like any other mail.
    await rig.catchUp();
    expect(await storedText()).not.toMatch(CODES);
    expect((await rig.call('search_emails', { query: '482913 OR 4829*' })).total).toBe(0);
  });

  it('can be switched off and on again', async () => {
    const rig = await Rig.synced(provider, coded());
    await everything(rig);
    await rig.setPolicy({ masking: false });
    await rig.untilCurrent();
    const { message, file, raw } = await everything(rig);
    expect(message).toMatchObject({ subject: expect.stringContaining('482913'), body_omissions: [] });
    expect([file.text, atob(raw.attachments[0].text)]).toEqual(Array(2).fill('Your one-time code is 771204'));
    await rig.setPolicy({ masking: true });
    expect(await storedText()).not.toMatch(CODES);
  });
});

describe("hiding rules and Gmail's lists", () => {
  it('a rule added later covers mail that the person sent, in metadata mode', async () => {
    const mailbox = mailboxOf(
      { subject: 'qsecret', from: 'me@example.com', to: 'jclinic@hidden.example', labels: ['Sent'] },
      { subject: 'Open' },
    );
    const rig = await Rig.synced('gmail', mailbox, { mode: 'metadata' });
    await rig.setPolicy({ rules: [DOMAIN] });
    expect(await visible(rig)).toEqual(['Open']);
    expect(await storedText()).not.toMatch(SECRETS);
  });

  it('mail that waits for its recipients counts as missing, and comes before older listing', async () => {
    const rig = new Rig();
    rig.signIn(
      'gmail',
      mailboxOf(...Array.from({ length: 300 }, (_, index) => ({ subject: `S${index}`, text: 'x' }))),
    );
    await rig.start();
    await rig.add('me@example.com', { rules: [DOMAIN] });
    await rig.until(() => rig.status.messages > 0);
    expect(rig.listed).toBe(false);
    await rig.until(() => rig.listed);
    const { total, results, sync_trust } = await rig.call('search_emails', { sort: 'oldest' });
    expect(total).toBeLessThan(300);
    expect(Date.parse(sync_trust[0].complete_since)).toBeGreaterThan(
      Date.parse(results[0].received_at) - MINUTE,
    );
  });

  it('a label that is deleted does not uncover its mail', async () => {
    const mailbox = mail();
    const rig = await Rig.synced('gmail', mailbox, { rules: [FOLDER, DOMAIN] });
    mailbox.removeFolder('Private/Health');
    await rig.app.commands.setPace('gmail', { sweepMinutes: 2 });
    await rig.catchUp();
    expect(await visible(rig)).toEqual(['Re: Shared', 'Near miss']);
  });

  it('uncovered mail comes back even if the mode narrows before it has', async () => {
    const rig = await Rig.synced('gmail', mail(), { rules: [FOLDER] });
    await rig.setPolicy({ rules: [] });
    await rig.setPolicy({ mode: 'metadata' });
    await rig.catchUp();
    expect(await visible(rig)).toHaveLength(5);
  });
});

describe('the subject of a Gmail thread, which a list gives for each of its messages', () => {
  const FIRST = { subject: 'qsecret results', messageId: '<first@x>' };
  const threads = (first: object) =>
    mailboxOf(
      { ...FIRST, ...first },
      { subject: 'Lunch', messageId: '<reply@x>', inReplyTo: '<first@x>', from: 'bo@example.org' },
      { subject: 'Plan', messageId: '<plan@x>' },
      { subject: 'Re: Plan', inReplyTo: '<plan@x>' },
    );
  const bySender = { from: 'jclinic@hidden.example' };
  const rules = [FOLDER, DOMAIN];

  async function expectWithheld(rig: Rig) {
    expect(await visible(rig)).toEqual([null, 'Plan', 'Plan']);
    await rig.until(() => !rig.app.accounts.all[0]!.cache.state.purgeDue);
    expect(await storedText()).not.toMatch(SECRETS);
    const [{ id }] = (await rig.call('search_emails_metadata', { query: 'from:bo' })).results;
    expect(JSON.stringify(await rig.call('get_thread_metadata', { message_id: id }))).not.toMatch(SECRETS);
    expect((await rig.call('search_emails_metadata', { query: 'results' })).total).toBe(0);
  }

  describe.each([
    ['its sender', bySender],
    ['its label', { labels: ['Private'] }],
  ])('where the first is hidden by %s', (_, first) => {
    it.each(['metadata', 'full'] as const)('is never stored, in %s mode', async (mode) => {
      const rig = new Rig();
      rig.signIn('gmail', threads(first));
      await rig.start();
      const leaks: string[] = [];
      rig.webmail.onRequest = async () => leaks.push(...((await storedText()).match(SECRETS) ?? []));
      await rig.add('me@example.com', { mode, rules: first === bySender ? rules : [FOLDER] });
      await rig.catchUp();
      expect(leaks).toEqual([]);
      if (mode === 'full') expect(await visible(rig)).toEqual(['Lunch', 'Plan', 'Re: Plan']);
      else await expectWithheld(rig);
    });

    it('goes when the rule is added, and comes back when it is removed', async () => {
      const rig = await Rig.synced('gmail', threads(first), { mode: 'metadata' });
      await rig.setPolicy({ rules });
      await expectWithheld(rig);
      await rig.setPolicy({ rules: [] });
      await rig.untilCurrent();
      expect(await visible(rig)).toEqual([FIRST.subject, FIRST.subject, 'Plan', 'Plan']);
    });
  });

  it.each(['moved', 'renamed'])('goes when the first is %s into a hidden label', async (how) => {
    const mailbox = threads({ labels: ['Work'] });
    const rig = await Rig.synced('gmail', mailbox, { mode: 'metadata', rules });
    if (how === 'moved') mailbox.move(mailbox.get('<first@x>')!, 'Private');
    else mailbox.renameFolder('Work', 'Private');
    await rig.catchUp();
    // The feed gives the reply's own.
    if (how === 'moved') expect(await visible(rig)).toEqual(['Lunch', 'Plan', 'Plan']);
    else await expectWithheld(rig);
  });

  it('does not stand in where the first is too old to have been judged', async () => {
    const mailbox = threads(bySender);
    const notBefore = mailbox.get('<reply@x>')!.date;
    const rig = await Rig.synced('gmail', mailbox, { mode: 'metadata', notBefore });
    await rig.setPolicy({ rules });
    await expectWithheld(rig);
  });
});

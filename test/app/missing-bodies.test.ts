import { describe, expect, it } from 'vitest';
import { mailboxOf, PROVIDERS, Rig } from './rig.ts';

describe('a body that the cache lacks', () => {
  const long = { subject: 'Long', text: `${'many plain words\n'.repeat(9000)}finalword` };

  it.each(PROVIDERS)(
    'is source_truncated in %s until the rest can be had, and is then indexed',
    async (provider) => {
      const rig = new Rig();
      const account = rig.signIn(provider, mailboxOf(long));
      rig.webmail.faults.add('truncate-body', { size: 5000 });
      await rig.start();
      await rig.add('me@example.com');
      await rig.untilCurrent();
      const message_id = await rig.idOf('Long');
      expect(await rig.call('search_emails', { query: 'finalword' })).toMatchObject({
        total: 0,
        warnings: [expect.stringContaining('"finalword"'), expect.stringContaining('only in part')],
      });

      account.signOut();
      const { message } = await rig.call('read_message', { message_id });
      expect(message).toMatchObject({
        body_content_status: 'partial',
        body_omissions: ['source_truncated'],
        body_hint: expect.stringMatching(/sign in/i),
      });
      account.signIn();
      await rig.catchUp();
      expect((await rig.call('read_message', { message_id })).message).toMatchObject({
        body_content_status: 'complete',
        body: long.text,
      });
      expect((await rig.call('search_emails', { query: 'finalword' })).total).toBe(1);
    },
  );

  it.each(PROVIDERS)('is fetched on the spot from %s, ahead of the backfill', async (provider) => {
    const rig = new Rig();
    const account = rig.signIn(
      provider,
      mailboxOf(
        ...Array.from({ length: 900 }, (_, index) => ({ subject: `S${index}`, text: `Body ${index}` })),
      ),
    );
    await rig.start();
    await rig.add('me@example.com');
    await rig.until(() => rig.listed);
    const { message, sync_trust } = await rig.call('read_message', { message_id: await rig.idOf('S0') });
    expect(message.body).toBe('Body 0');
    expect(sync_trust[0]).toMatchObject({ state: 'syncing', hint: expect.any(String) });
    expect(sync_trust[0].bodies_pending).toBeGreaterThan(300);

    account.signOut();
    expect((await rig.call('read_message', { message_id: await rig.idOf('S1') })).message).toMatchObject({
      subject: 'S1',
      body_content_status: 'unavailable',
      body_omissions: ['not_synced'],
    });
  });
});

it.each(PROVIDERS)('names an encrypted body in %s', async (provider) => {
  const mailbox = mailboxOf();
  await mailbox.add(
    'Subject: Sealed\r\nContent-Type: application/pkcs7-mime; smime-type=enveloped-data; name=smime.p7m\r\nContent-Transfer-Encoding: base64\r\n\r\nMIAGCSqGSIb3DQEHA6CA',
  );
  const rig = await Rig.synced(provider, mailbox);
  const { message } = await rig.call('read_message', { message_id: await rig.idOf('Sealed') });
  expect(message).toMatchObject({
    body: '',
    body_content_status: 'unavailable',
    body_omissions: ['encrypted'],
  });
});

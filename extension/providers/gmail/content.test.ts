import { describe, expect, it } from 'vitest';
import { fill, GmailRig, synced } from '../../../test/gmail/rig.ts';

const UNREAD = () => ({ labels: ['Inbox', 'Unread'] });

describe('details', () => {
  it.each([true, false])(
    'match the list rows, 5 threads a request (conversation view: %s)',
    async (conversationView) => {
      const rig = new GmailRig({ conversationView });
      fill(rig.mailbox, 40, (index) => ({
        labels: [index % 3 ? 'Work' : 'Sent'],
        threadKey: `${index % 20}`,
      }));
      await rig.run('backfill');
      const rows = [...rig.messages.values()];
      let details;
      const requests = await rig.requestsOf(
        async () => (details = await rig.source.details(rows, true, rig.context)),
      );
      expect(requests).toEqual(Array(conversationView ? 4 : 8).fill('fd'));
      const same = ({ remoteId, remoteThreadId, handle, version, contentVersion }) =>
        [remoteId, remoteThreadId, handle, version, contentVersion].join();
      expect(details.found.map(same).sort()).toEqual(rows.map(same).sort());
      expect(
        details.found.every(({ headersComplete, content }) => headersComplete && /Words/.test(content.html)),
      ).toBe(true);
    },
  );

  it('leave the body out when only headers are wanted', async () => {
    const { rig, mail } = await synced(1);
    const { found } = await rig.source.details([rig.cached(mail[0])], false, rig.context);
    expect(found[0].headers.to).toEqual([{ name: '', email: 'me@example.com' }]);
    expect(JSON.stringify(found)).not.toContain('Words');
  });

  it('call a message gone only when the list lacks it too', async () => {
    const { rig, mail } = await synced(3);
    rig.mailbox.remove(mail[0]);
    rig.faults.add('failed-id', { message: mail[1] });
    const { found, gone } = await rig.source.details([...rig.messages.values()], true, rig.context);
    expect([found.map(({ remoteId }) => remoteId), gone]).toEqual([[mail[2].webId], [mail[0].webId]]);
  });
});

describe('downloads', () => {
  it('give the rest of a clipped message, which stays unread', async () => {
    const html = `<p>${'Grüße '.repeat(40_000)}</p><p>The end</p>`;
    const { rig, mail } = await synced(1, () => ({ ...UNREAD(), html }));
    const message = rig.cached(mail[0]);
    expect((await rig.source.details([message], true, rig.context)).found[0].content.truncated).toBe(true);
    const whole = await rig.source.wholeContent(message, rig.context);
    expect([whole.html.trim(), whole.truncated, mail[0].unread]).toEqual([html, false, true]);
  });

  it('stop for unread mail once one has marked a message as read, even after a restart', async () => {
    const { rig, mail } = await synced(2, UNREAD);
    rig.faults.add('raw-marks-read', { times: Infinity });
    await expect(rig.source.wholeContent(rig.cached(mail[0]), rig.context)).rejects.toThrow(
      'marked this message',
    );
    await rig.catchUp();
    rig.restart();
    await rig.catchUp();
    await expect(rig.source.wholeContent(rig.cached(mail[1]), rig.context)).rejects.toThrow('left alone');
    expect(mail[1].unread).toBe(true);
    expect((await rig.source.wholeContent(rig.cached(mail[0]), rig.context)).text).toContain('Words 0');
    expect((await rig.source.selfCheck(rig.context)).at(-1).status).toBe('warning');
  });

  it("do not take the person's own reading for their doing", async () => {
    const { rig, mail } = await synced(1, UNREAD);
    rig.mailbox.setFlags(mail[0], { unread: false });
    expect((await rig.source.wholeContent(rig.cached(mail[0]), rig.context)).text).toContain('Words 0');
  });

  it('give each of two files of one name, and tell a deletion from a sign-out', async () => {
    const attachments = ['one', 'two'].map((content) => ({ name: 'scan.pdf', content }));
    const { rig, mail } = await synced(1, () => ({ attachments }));
    const message = rig.cached(mail[0]);
    const [{ content }] = (await rig.source.details([message], true, rig.context)).found;
    const read = async ({ locator }) =>
      Buffer.from(await rig.source.attachment(message, locator, rig.context)).toString();
    expect(await Promise.all(content.attachments.map(read))).toEqual(['one', 'two']);
    rig.mailbox.remove(mail[0]);
    await expect(read(content.attachments[0])).rejects.toMatchObject({ fault: 'not_found' });
    rig.account.signOut();
    await expect(read(content.attachments[0])).rejects.toMatchObject({ fault: 'signed_out' });
  });
});

describe('the self-check', () => {
  const marked = () => ({
    from: 'Zebra <zebra@example.org>',
    subject: 'zebra',
    text: 'zebra',
    labels: ['Zebra'],
  });

  function expectShareable(rig, steps) {
    const secrets = ['zebra', 'example.', rig.account.token, rig.account.ik, 'thread-f', 'msg-f'];
    for (const secret of secrets)
      expect(JSON.stringify(steps).toLowerCase()).not.toContain(secret.toLowerCase());
    expect(JSON.stringify(steps)).not.toMatch(/[0-9a-f]{10}/);
  }

  it('passes, and changes nothing', async () => {
    const { rig } = await synced(5, marked);
    const version = rig.mailbox.version;
    const steps = await rig.source.selfCheck(rig.context);
    expect(steps.filter(({ status }) => status !== 'ok')).toEqual([]);
    expect(rig.mailbox.version).toBe(version);
    expectShareable(rig, steps);
  });

  it.each([
    ['bv', '[2][0][0][2]'],
    ['fd', '[1][0][2][0][1][5]'],
    ['s', '[1][6]'],
  ])('names the position of a field that moved in %s', async (on, position) => {
    const { rig } = await synced(5, marked);
    rig.faults.add('moved-field', { on, times: Infinity });
    const steps = await rig.source.selfCheck(rig.context);
    const [failed, ...others] = steps.filter(({ status }) => status === 'failed');
    expect(others).toEqual([]);
    expect(failed.detail).toContain(`${on} reply: expected`);
    expect(failed.detail).toContain(`at ${position},`);
    expect(failed.shape).toContain(':string');
    expectShareable(rig, steps);
  });
});

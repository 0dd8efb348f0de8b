import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { extractText } from '../../extension/extraction/extract-text.ts';
import { hasSharedData, sharedData } from '../shared-data.ts';
import { Mailbox } from '../webmail/index.ts';
import { QuietRig } from './app-rig.ts';
import { syncedRig } from './rig.ts';
import { clearSigned, opaque } from './signed-mail.ts';

const TEXT = `Your verification code is 482913. ${'The permit is ready. '.repeat(300)}`;

async function rigWith(source: string, harsh: boolean, refusesSource = false) {
  const mailbox = new Mailbox();
  await mailbox.add(source);
  const rig = await QuietRig.added(mailbox, { harsh });
  const handle = rig.webmail.handle.bind(rig.webmail);
  rig.webmail.handle = async (request) =>
    refusesSource && String(request.body).includes('IncludeMimeContent')
      ? { status: 500, headers: {}, body: new Uint8Array() }
      : handle(request);
  await rig.untilCurrent();
  const { message } = await rig.call('read_message', { message_id: await rig.idOf('It') });
  const read = (format: string, index = 0) =>
    rig.call('read_attachment', { attachment_ids: [message.attachments[index].attachment_id], format });
  /** Whether any file in any format gives the code, through any layers of base64. */
  const leaks = async () => {
    let texts: string[] = [];
    for (const index of message.attachments.keys())
      for (const format of ['auto', 'base64']) texts.push(JSON.stringify(await read(format, index)));
    for (let layer = 0; layer < 3; layer++) {
      if (texts.join().includes('482913')) return true;
      const runs =
        texts
          .join()
          .replaceAll('\\n', ' ')
          .match(/[A-Za-z0-9+/]{40,}/g) ?? [];
      texts = runs.map((run) => Buffer.from(run, 'base64').toString('latin1'));
    }
    return false;
  };
  return { rig, message, read, leaks };
}

describe.each([false, true])('harsh: %s', (harsh) => {
  it('clear-signed mail has its text and files, and no code gets out', async () => {
    const { rig, message, read, leaks } = await rigWith(clearSigned('It', TEXT), harsh);
    expect(message.attachments.map(({ filename }: any) => filename)).toEqual(['note.txt', 'smime.p7s']);
    expect(message.body_omissions).toEqual(['redacted']);
    expect((await rig.call('search_emails', { query: 'permit' })).total).toBe(1);
    expect((await read('auto')).attachments[0].text).toBe('Lunch is at one');
    expect(await leaks()).toBe(false);
  });

  it('opaque-signed mail is called neither encrypted nor complete, and no code gets out', async () => {
    const { message, leaks } = await rigWith(opaque('It', 'signed', TEXT), harsh);
    expect(message).toMatchObject({ body_content_status: 'partial', body_omissions: ['source_truncated'] });
    expect(await leaks()).toBe(false);
  });

  it('encrypted mail is called so', async () => {
    const { message } = await rigWith(opaque('It', 'enveloped', 'x'), harsh);
    expect(message).toMatchObject({ body_content_status: 'unavailable', body_omissions: ['encrypted'] });
  });
});

it('a wrapper that cannot be opened in sync is read as attached mail', async () => {
  const { message, read, leaks } = await rigWith(clearSigned('It', TEXT), false, true);
  expect(message.attachments).toMatchObject([{ filename: 'secure message.eml' }]);
  expect((await read('auto')).attachments[0].text).toMatch(/\[redacted code\][^]*Lunch is at one$/);
  expect(await leaks()).toBe(false);
});

it.each([false, true])(
  'a wrapper that the first release stored is decoded too (harsh: %s)',
  async (harsh) => {
    const mailbox = new Mailbox();
    const stored = await mailbox.add(clearSigned('It', 'The permit is ready.'));
    const rig = await syncedRig(mailbox);
    rig.webmail.harsh = harsh;
    const locator = rig.account.ids.attachment(stored, 0);
    const bytes = await rig.source.attachment(rig.bySubject('It'), locator, rig.context);
    expect(
      await extractText({ bytes, filename: 'smime.p7m', contentType: 'multipart/signed' }),
    ).toMatchObject({
      text: expect.stringMatching(/The permit is ready[^]*Lunch is at one$/),
    });
  },
);

it('signed mail costs one more request for twenty messages', async () => {
  const mailbox = new Mailbox();
  for (let index = 0; index < 40; index++) await mailbox.add(clearSigned(`Mail ${index}`, 'Hello'));
  const rig = await syncedRig(mailbox);
  const fetchAll = () => rig.source.details([...rig.messages.values()], true, rig.context);
  expect(await rig.actionsOf(fetchAll)).toHaveLength(3);
});

it.skipIf(!hasSharedData).each([
  ['flanker-signed.eml', ['', 'smime.p7s']],
  ['mikel-raw-email-with-nested-attachment.eml', ['truncated.png', 'smime.p7s']],
  ['mikel-sig-only-email.eml', ['signature.asc']],
])('the real signed mail %s has its files', async (file, names) => {
  const mailbox = new Mailbox();
  await mailbox.add(readFileSync(sharedData(`mail/mime/${file}`)));
  const rig = await syncedRig(mailbox);
  const { found } = await rig.source.details([...rig.messages.values()], true, rig.context);
  expect(found[0].content?.attachments.map(({ filename }) => filename)).toEqual(names);
});

import { describe, expect, it } from 'vitest';
import type { AccountPolicy } from '../../extension/store/settings.ts';
import { mailboxOf, PROVIDERS, Rig } from './rig.ts';

const CODES = /482913|771204/;
const text = (name: string) => ({ name, type: 'text/plain', content: 'Your one-time code is 771204' });
const WITHHOLDING: [string, Partial<AccountPolicy>][] = [
  ['not_found', { rules: [{ kind: 'address', value: 'bank@example.org' }] }],
  ['metadata_only', { mode: 'metadata' }],
];

describe.each(PROVIDERS)('settings that change during a call to %s', (provider) => {
  async function setUp() {
    const mailbox = mailboxOf({
      subject: '482913 is your verification code',
      messageId: '<a@x>',
      from: 'bank@example.org',
      text: 'Your verification code is 482913.',
      attachments: [
        { name: '771204 is your login code.bin', content: new Uint8Array(200) },
        ...[1, 2, 3, 4, 5, 6].map((number) => text(`${number}.txt`)),
      ],
    });
    const rig = await Rig.synced(provider, mailbox, { masking: false, allowDrafts: true });
    const { message } = await rig.call('read_message', { message_id: '<a@x>' });
    const files: string[] = message.attachments.map((file: any) => file.attachment_id);
    /** The change comes while the webmail answers the next such request. It gives the kinds of the later ones. */
    const changeDuring = (kind: RegExp, change: Partial<AccountPolicy>) => {
      const later: string[] = [];
      let isChanged = false;
      rig.webmail.onRequest = async (request) => {
        if (isChanged) later.push(request.kind);
        if (isChanged || !kind.test(request.kind)) return;
        await rig.setPolicy(change);
        isChanged = true;
      };
      return later;
    };
    return { rig, mailbox, files, changeDuring };
  }

  it('masks every file, also one that was read before masking came on', async () => {
    const { rig, files, changeDuring } = await setUp();
    await rig.call('read_attachment', { attachment_ids: [files[1]] });
    changeDuring(/attachment/i, { masking: true });
    const { attachments } = await rig.call('read_attachment', { attachment_ids: files });
    expect(attachments.slice(1).map((file: any) => file.text)).toEqual(
      Array(6).fill('Your one-time code is [redacted code]'),
    );
    expect(JSON.stringify(attachments)).not.toMatch(CODES);
  });

  it("masks the name of a file's bytes, and refuses those of text", async () => {
    for (const index of [0, 1]) {
      const { rig, files, changeDuring } = await setUp();
      changeDuring(/attachment/i, { masking: true });
      const result = await rig.call('read_attachment', { attachment_ids: [files[index]], format: 'base64' });
      expect(result.error?.code ?? result.attachments[0].filename).toBe(
        index ? 'not_permitted' : '[redacted code] is your login code.bin',
      );
    }
  });

  it.each(WITHHOLDING)('answers %s for every file, and downloads no more', async (code, change) => {
    const { rig, files, changeDuring } = await setUp();
    await rig.call('read_attachment', { attachment_ids: [files[1]] });
    const later = changeDuring(/attachment/i, change);
    const { attachments } = await rig.call('read_attachment', { attachment_ids: files });
    expect(attachments.map((file: any) => file.error?.code)).toEqual(Array(7).fill(code));
    await rig.catchUp();
    expect(later.filter((kind) => /attachment/i.test(kind))).toEqual([]);
  });

  it.each([{ masking: true }, ...WITHHOLDING.map(([, change]) => change)])(
    'reports a draft as saved, and shows nothing that %j withholds',
    async (change) => {
      const { rig, mailbox, changeDuring } = await setUp();
      changeDuring(/^(?:save|CreateItem)$/, change);
      const result = await rig.call('draft_reply', { message_id: '<a@x>', body: 'Thanks', save: true });
      expect([result.saved, mailbox.drafts.length]).toEqual([true, 1]);
      expect(JSON.stringify(result)).not.toMatch(CODES);
      expect(result.draft.to).toEqual('masking' in change ? ['bank@example.org'] : []);
    },
  );
});

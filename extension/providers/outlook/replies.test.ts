import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { hasSharedData, sharedData } from '../../../test/shared-data.ts';
import { readReply } from './faults.ts';
import { toContent, toMessage } from './message.ts';
import { only, readAttachment, readItemId, readItems } from './replies.ts';
import { listHeadersOf } from './transport-headers.ts';

describe.skipIf(!hasSharedData)('recorded replies', () => {
  const recorded = (name: string) =>
    readReply('Action', {
      status: 200,
      url: '',
      headers: {},
      body: new Uint8Array(readFileSync(sharedData(`outlook/owa-${name}.json`))),
    });

  it('reads a new draft', () => {
    const json = recorded('createitem-draft');
    expect(only(readItemId('CreateItem', json)).Items[0].ItemId.Id).toMatch(/^AQMk.*\/.*==$/);
    const [item] = only(readItems('CreateItem', json)).Items;
    // Its extended properties are others, by tag and by name.
    expect([item.ExtendedProperty.length, listHeadersOf(item)]).toEqual([5, {}]);
    // The recording has no time received.
    expect(toMessage(item, 'work', true)).toBeNull();
    expect(toMessage({ ...item, DateTimeReceived: 1 }, 'work', true)).toMatchObject({
      remoteThreadId: expect.stringMatching(/^AAQk/),
      keywords: ['$seen', '$draft'],
      headers: { subject: '', from: { name: 'Testuser', email: 'Testuser@contoso.onmicrosoft.com' }, to: [] },
      content: { html: expect.stringMatching(/^<html>/), text: null, truncated: false, encrypted: false },
    });
  });

  it("reads an item's own error, and passes on its code alone", () => {
    expect(readItems('GetItem', recorded('error-item-level'))).toMatchObject([
      { reason: 'other', message: 'GetItem was refused: ErrorInternalServerError.' },
    ]);
  });

  it('reads a conflict of change keys', () => {
    expect(() => only(readAttachment('Action', recorded('error-changekey-conflict')))).toThrow(
      'ErrorIrresolvableConflict',
    );
  });
});

describe('made-up replies', () => {
  const read = (fields: object) => {
    const item = {
      ItemId: { Id: 'a' },
      ParentFolderId: { Id: 'f' },
      DateTimeReceived: '2022-08-29T17:18:48+05:30',
      ...fields,
    };
    const json = { Body: { ResponseMessages: { Items: [{ ResponseClass: 'Success', Items: [item] }] } } };
    return only(readItems('GetItem', json)).Items[0];
  };

  it('reads an item that has little but ids and a time', () => {
    const Sender = { Mailbox: { Name: 'Ada', EmailAddress: '/O=ORG/CN=ADA', RoutingType: 'EX' } };
    expect(toMessage(read({ Sender, InternetMessageId: 'bare@x' }), 'work', false)).toMatchObject({
      receivedAt: Date.parse('2022-08-29T11:48:48Z'),
      remoteThreadId: 'a',
      headers: { subject: null, from: { email: '/O=ORG/CN=ADA' }, rfcMessageId: '<bare@x>' },
    });
  });

  it('does not take a missing body for an empty one', () => {
    expect(toContent(read({})).truncated).toBe(true);
    expect(toContent(read({ Body: { BodyType: 'Text', Value: '' } })).truncated).toBe(false);
  });

  it.each([{ DateTimeReceived: 'soon' }, { ToRecipients: 'a@x' }, { ParentFolderId: undefined }])(
    'refuses %j',
    (fields) => {
      expect(() => read(fields)).toThrow(`.Items[0].${Object.keys(fields)[0]},`);
    },
  );
});

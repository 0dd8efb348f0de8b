import { expect, it } from 'vitest';
import { mailboxOf, Rig } from '../../../test/outlook/rig.ts';

const CRASH = { status: 500, body: JSON.stringify({ Body: { ExceptionName: 'SerializationException' } }) };
const BAD_ITEMS = {
  status: 200,
  body: JSON.stringify({
    Body: {
      ResponseMessages: { Items: [{ ResponseClass: 'Error', ResponseCode: 'ErrorInvalidExtendedProperty' }] },
    },
  }),
};

async function detailsWhenRefused(reply: { status: number; body?: string }, times: number) {
  const rig = new Rig(mailboxOf(1));
  await rig.run('backfill');
  rig.intercept = (_, { body }) => (String(body).includes('0x007D') && times-- > 0 ? reply : undefined);
  const { found } = await rig.source.details([rig.bySubject('Mail 0')], true, rig.context);
  expect(found[0]?.content?.text).toBe('Text 0');
  return { list: found[0]?.list, unknown: rig.source.unknownFields.always };
}

it.each([{ status: 400 }, { status: 500, body: 'No.' }, CRASH, BAD_ITEMS])(
  'gives bodies where the transport headers draw %j, and gives them up only if that lasts',
  async (reply) => {
    expect(await detailsWhenRefused(reply, Infinity)).toEqual({
      list: undefined,
      unknown: ['bulk', 'list_id'],
    });
    expect(await detailsWhenRefused(reply, 1)).toEqual({ list: {}, unknown: [] });
  },
);

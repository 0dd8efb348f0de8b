import { readFileSync } from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import { hasSharedData, sharedData } from '../../../../test/shared-data.ts';
import { send } from './gate.ts';
import {
  attachmentRequest,
  changesBody,
  conversationRequest,
  pictureRequest,
  ORIGIN,
  sourceRequest,
  sparse,
  syncRequest,
  threadsBody,
} from './requests.ts';

const session = { slot: 1, ik: 'ab12', token: 'AK:1', buildNumber: 1, buildLabel: 'build' };
const s = (body) => syncRequest(session, 's', body, 0);
const message = (labels, more = {}) => sparse({ 0: 'msg-a:r1', 6: 1, 7: 'Re: x', 10: labels, ...more });
const save = (labels, more = {}) => [1, ['thread-f:1', [null, [message(labels, more), 'msg-f:1']]]];
const write = (saves, sends = 0) => s([null, [saves], null, [0, 1, 0, sends, 65], 2]);
const DRAFT = ['^all', '^r', '^r_bt'];

async function isSent(request, mayFetchBodies = true) {
  const http = vi.fn().mockResolvedValue({});
  await send({ http, mayFetchBodies, now: Date.now }, { ...request, route: 'background' }).catch((error) =>
    expect(error.fault).toBe('protocol'),
  );
  return http.mock.calls.length > 0;
}

describe('the gate', () => {
  it('passes a poll and a draft save', async () => {
    expect(await isSent(s(changesBody(1, 0)))).toBe(true);
    expect(await isSent(write([save(DRAFT)]))).toBe(true);
  });

  it.skipIf(!hasSharedData)("knows Gmail's own recorded save of a reply", async () => {
    const recorded = JSON.parse(
      readFileSync(sharedData('gmail/s-2022-array-draft-reply.request.json'), 'utf8'),
    );
    expect(await isSent(s(recorded))).toBe(true);
  });

  it.each([
    ['sending labels', write([save(['^all', '^pfg', '^f_bt', '^f_btns', '^f_cl'])])],
    ['the mark of a send', write([save(DRAFT)], 1)],
    ['a kind of send', write([save(DRAFT, { 74: 2 })])],
    ['one label more', write([save([...DRAFT, '^pfg'])])],
    ['two writes', write([save(DRAFT), save(DRAFT)])],
    ['a change of labels', write([[1, ['thread-f:1', sparse({ 6: [['^k'], null, ['msg-f:1']] })]]])],
    ['a second payload', write([[1, ['thread-f:1', sparse({ 1: [message(DRAFT)], 6: [['^k']] })]]])],
    ['the object form', s({ 2: { 1: [] } })],
    ['another host', { method: 'GET', url: 'https://mail.google.com.example/mail/u/0/' }],
    ['an action', { method: 'GET', url: `${ORIGIN}/mail/u/0/?act=tr&t=1` }],
    [
      'a conversation that would be marked',
      { method: 'GET', url: conversationRequest(session, 'ab').url.replace('&mb=0', '') },
    ],
    ['a picture with an action', pictureRequest(session, '0.1', { act: 'tr' })],
    ['a part id with a query in it', attachmentRequest(session, 'msg-f:1', 'ab', '0.1&act=tr')],
  ])('refuses %s', async (_, request) => {
    expect(await isSent(request)).toBe(false);
  });

  it.each([
    ['fd', syncRequest(session, 'fd', threadsBody(['thread-f:1']), 0)],
    ['a conversation', conversationRequest(session, 'ab')],
    ['a picture', pictureRequest(session, '0.1', { attbid: 'A-b_c' })],
    ['raw source', sourceRequest(session, 'ab')],
    ['an attachment', attachmentRequest(session, 'msg-a:r-1', 'ab', '0.1')],
    ['one of a message with an unusual id', attachmentRequest(session, 'msg-a:s:1a|x.y&z', 'ab', '0.1')],
  ])('passes %s only when bodies may be fetched', async (_, request) => {
    expect([await isSent(request, true), await isSent(request, false)]).toEqual([true, false]);
  });
});

import { expect, it } from 'vitest';
import { mailboxOf, Rig } from '../../../test/outlook/rig.ts';

function markedRig() {
  const mailbox = mailboxOf(0, [], 'marked@example.com');
  const attachments = [{ name: 'marked.txt', content: 'marked' }];
  const people = { from: 'Marked <marked@example.org>', to: 'marked@example.com' };
  mailbox.addParsed({ ...people, subject: 'marked', text: 'marked', attachments });
  mailbox.createFolder('marked');
  return new Rig(mailbox);
}

async function check(rig: Rig) {
  const steps = await rig.source.selfCheck(rig.context);
  // The stand-in's ids all hold this run, and its tokens start so.
  expect(JSON.stringify(steps)).not.toMatch(/marked|@|yrN\+wc|eyJ/i);
  return steps;
}

it('passes on a healthy account, and changes nothing', async () => {
  const rig = markedRig();
  const { version } = rig.mailbox;
  const steps = await check(rig);
  expect(steps).toHaveLength(11);
  expect(steps.filter((step) => step.status !== 'ok')).toEqual([]);
  expect(rig.mailbox.version).toBe(version);
});

it('asks for no body in metadata mode', async () => {
  const rig = markedRig();
  rig.mayFetchBodies = false;
  expect((await check(rig)).filter((step) => step.status !== 'ok').map((step) => step.status)).toEqual([
    'skipped',
    'skipped',
  ]);
  expect(rig.webmail.requests.some((request) => request.askedForBody)).toBe(false);
});

it.each([
  ['GetOwaUserConfiguration', '.SessionSettings'],
  ['FindFolder', '.Body.ResponseMessages.Items[0].RootFolder.Folders[0].FolderId'],
  ['FindItem', '.Body.ResponseMessages.Items[0].RootFolder.Items[0].ItemId'],
  ['SyncFolderItems', '.Body.ResponseMessages.Items[0].Changes'],
  ['GetItem', '.Body.ResponseMessages.Items[0].Items[0].ItemId'],
  ['GetAttachment', '.Body.ResponseMessages.Items[0].Attachments'],
])('names the position of a field that moved in %s', async (on, position) => {
  const rig = markedRig();
  rig.webmail.faults.add('moved-field', { on, times: Infinity });
  const failed = (await check(rig)).find((step) => step.status === 'failed');
  expect(failed?.detail).toContain(`${on} reply: expected`);
  expect(failed?.detail).toContain(` at ${position},`);
  expect(failed?.shape).toMatch(/^\{/);
});

it('warns of an optional field that no message has, a refused feed and a refused route', async () => {
  const rig = markedRig();
  const path = ['Body', 'ResponseMessages', 'Items', '*', 'Items', '*', 'Subject'];
  rig.webmail.faults.add('moved-field', { on: 'GetItem', path, times: Infinity });
  rig.webmail.faults.add('refuse-sync');
  rig.webmail.faults.add('refuse-origin');
  expect((await check(rig)).filter((step) => step.status === 'warning')).toMatchObject([
    { name: 'Requests from the background' },
    { name: 'Changes (SyncFolderItems)' },
    { detail: expect.stringContaining('nothing at .Items[0].Subject') },
  ]);
});

it('warns when messages name a folder that is not in the list', async () => {
  const rig = markedRig();
  rig.tamper = (action, json) => {
    if (action === 'GetItem') json.Body.ResponseMessages.Items[0].Items[0].ParentFolderId.Id = 'Elsewhere';
  };
  expect(await check(rig)).toContainEqual(
    expect.objectContaining({ status: 'warning', detail: expect.stringContaining('ParentFolderId') }),
  );
});

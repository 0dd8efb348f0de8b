import { expect, it } from 'vitest';
import { HOUR, mailboxOf, PROVIDERS, Rig } from './rig.ts';

it.each(PROVIDERS)('the folders of %s keep their order as mail comes and sweeps run', async (provider) => {
  const mailbox = mailboxOf(
    ...['Beta', 'Alpha', 'Gamma'].map((label) => ({ subject: label, labels: [label] })),
  );
  const rig = await Rig.synced(provider, mailbox);
  const paths = async () => (await rig.call('list_folders')).accounts[0].folders.map(({ path }: any) => path);
  const before = await paths();
  for (const label of ['Alpha', 'Beta', 'Gamma']) {
    mailbox.addParsed({ subject: `More ${label}`, labels: [label], date: rig.clock.now() });
    await rig.catchUp();
    expect(await paths()).toEqual(before);
  }
  await rig.app.commands.setPace(provider, { sweepMinutes: 5 });
  await rig.pass(HOUR / 4);
  expect(await paths()).toEqual(before);
});

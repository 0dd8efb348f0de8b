import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { Rig } from '../app/rig.ts';
import { storedText } from '../app/stored.ts';
import { fromJson, restoreDatabases } from './dump.ts';
import { signInToScene } from './scene.ts';

/** Format 1's recording of Gmail, with these rules. Its rows are Hidden, Sums, Plan and the reply to Plan. */
async function recorded(rules: object[], change: (rows: any[], state: any) => void) {
  const text = readFileSync(new URL('formats/1.json', import.meta.url), 'utf8');
  const { at, databases } = JSON.parse(text, fromJson);
  const { rows } = databases.find(({ name }: any) => name === 'mailsill:me@example.com');
  const [[, state]] = rows.state;
  const headers = rows.headers.map(([, row]: [number, string]) => JSON.parse(row));
  state.policy.rules.push(...rules);
  change(headers, Object.assign(state, { columns: rows.columns[0][1] }));
  delete state.columns;
  rows.headers = headers.map((row: any) => [row.key, JSON.stringify(row)]);
  const rig = new Rig();
  const { gmail } = signInToScene(rig);
  await restoreDatabases(databases);
  await rig.pass(at - rig.clock.now());
  return { rig, gmail };
}

async function subjects(rig: Rig, query = '') {
  const args = { query, account: 'me@example.com', group: 'message' };
  return (await rig.call('search_emails_metadata', args)).results.map(({ subject }: any) => subject);
}

it('gives the mail of format 1 its tab, and a rule on that tab follows', async () => {
  const { rig, gmail } = await recorded([{ kind: 'folder', value: 'Category/Promotions' }], (_, state) => {
    state.hiddenFolders['^smartlabel_promo'] = ['folder:category/promotions'];
  });
  // They have been there all along, so the feed has nothing to tell.
  gmail.messages[0]!.tab = 'social';
  gmail.messages[2]!.tab = 'promo';
  await rig.start();
  await rig.untilCurrent();
  expect(await subjects(rig)).toEqual(['Re: Plan', 'Plan']);
  expect(await subjects(rig, 'category:social')).toEqual(['Plan']);
});

it.each(['before', 'after'])(
  "takes a hidden message's subject off its reply without a request, if the rule came %s the upgrade",
  async (when) => {
    const rule = { kind: 'address', value: 'ada@example.org' } as const;
    const { rig } = await recorded(when === 'before' ? [rule] : [], ([, , first, reply], state) => {
      // As a list leaves the reply in metadata mode. The flags are the last of the columns, for 128 keys.
      state.policy.mode = 'metadata';
      const flags = new Uint16Array(state.columns.buffer, state.columns.length - 256);
      flags[reply.key]! &= ~(1 << 8);
      Object.assign(reply.headers, { subject: 'qsecret', to: null });
      first.headers.subject = 'qsecret';
      if (when === 'after') return;
      flags[first.key] = 1 << 1;
      Object.assign(first, { headers: undefined, hiddenBy: ['address:ada@example.org'], hiddenIn: [] });
    });
    rig.webmail.faults.add('network-error', { times: Infinity });
    await rig.start();
    if (when === 'after') {
      expect(await subjects(rig, 'qsecret')).toHaveLength(2);
      await rig.app.commands.clearActivity();
      await rig.app.commands.setPolicy('me@example.com', { rules: [...rig.status.policy.rules, rule] });
    }
    expect(await subjects(rig)).toEqual(['Sums', null]);
    await rig.pass(1000);
    expect(await storedText()).not.toContain('qsecret');
  },
);

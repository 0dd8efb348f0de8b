import { expect, it } from 'vitest';
import { hidingOf, NOT_HIDDEN } from './rules.ts';

it.each([
  ['/O=ORG/CN=ADA', ['address:clinic.example']],
  ['ada@example.org', []],
])('a rule on an address is applied to %s as %j', (email, hiddenBy) => {
  const state: any = {
    policy: { rules: [{ kind: 'address', value: 'clinic.example' }] },
    folders: [],
    hiddenFolders: {},
  };
  const participants = [{ name: 'Ada', email }];
  expect(hidingOf(state, { folderIds: [], participants }, NOT_HIDDEN).hiddenBy).toEqual(hiddenBy);
});

import { describe, expect, it, onTestFinished } from 'vitest';
import type { AccountPolicy } from '../../extension/control/commands.ts';
import type { Chain } from '../demo/chain.ts';
import type { BrowserKind } from '../demo/find-browser.ts';
import { untilLinked } from '../demo/set-up.ts';
import { until } from '../demo/wait.ts';
import { ACCOUNTS, bothProviders, BROWSERS } from '../e2e/accounts.ts';
import type { Message, RequestRecord, Webmail } from '../webmail/index.ts';
import { answersTo, expectAnswers } from './answers.ts';
import { release, startByCommands } from './release.ts';
import { bulkThreadsOf, fill, questionsFor } from './upgrade-scene.ts';

const ADDRESSES = Object.values(ACCOUNTS);
const SYNC_MS = 400_000;
/** The shares of the migration after which the browser is killed. */
const KILL_AT = [0, 0.3, 0.6];
const RULES: AccountPolicy['rules'] = [
  { kind: 'folder', value: 'Private' },
  { kind: 'address', value: 'deepeddy.com' },
];

type World = Awaited<ReturnType<typeof bothProviders>>;

const asksForContent = ({ own, askedForBody }: RequestRecord) => !own && askedForBody;

/** The accounts in `full` are in full mode, and the others in metadata mode. */
async function startRelease(browser: BrowserKind, webmail: Webmail, full: string[]) {
  const { extension } = await release(browser);
  const policies = ADDRESSES.map((address) => [
    address,
    { mode: full.includes(address) ? 'full' : 'metadata', rules: RULES },
  ]);
  const chain = await startByCommands({ webmail, browser, extension }, Object.fromEntries(policies));
  onTestFinished(() => chain.close());
  return chain;
}

/** Waits for the sync, and then for the deletion of some mail, which leaves gaps in the release's tables. */
async function syncAndDelete(chain: Chain, { mailboxes }: World) {
  await chain.untilCurrent(SYNC_MS);
  for (const mailbox of Object.values(mailboxes)) {
    // Gmail lists a thread under its first subject. Without that message, a later listing would rightly give another.
    const namesOthers = (message: Message) =>
      mailbox.messages.some(({ thread, date }) => thread === message.thread && date > message.date) &&
      !mailbox.messages.some(({ thread, date }) => thread === message.thread && date < message.date);
    const chosen = mailbox.messages.filter((message, index) => index % 97 === 5 && !namesOthers(message));
    for (const message of chosen) mailbox.remove(message);
  }
  await untilWhole(chain, mailboxes);
}

function untilWhole(chain: Chain, mailboxes: World['mailboxes']) {
  const isWhole = async () =>
    (await chain.untilCurrent(SYNC_MS)).accounts.every(
      ({ provider, messages, hiddenMessages }) =>
        messages + hiddenMessages === mailboxes[provider].messages.length,
    );
  return until('the cache to hold as much as the mailbox', isWhole, SYNC_MS);
}

async function settingsAndCounts(chain: Chain) {
  const { accounts, pace, consented } = await chain.command('status');
  return {
    pace,
    consented,
    accounts: accounts.map(({ address, policy, messages, hiddenMessages, bodiesPending, folderPaths }) => ({
      address,
      policy,
      messages,
      hiddenMessages,
      bodiesPending,
      folderPaths,
    })),
  };
}

/** Records what the release answers, and returns the check that the present build answers the same. */
async function record(chain: Chain) {
  const asked = await questionsFor(chain, ADDRESSES);
  // A first read extracts an attachment, or completes a clipped body, and so changes what is stored.
  const first = await answersTo(chain, asked);
  // What needs a webmail that is signed out tells nothing of the cache.
  const questions = asked.filter((_, index) => first[index].error?.code !== 'signed_out');
  const answers = await answersTo(chain, questions);
  const status = await settingsAndCounts(chain);
  expect(answers.filter(({ results }) => results?.length).length).toBeGreaterThan(50);
  expect(status.accounts.filter(({ hiddenMessages }) => hiddenMessages > 0)).toHaveLength(2);

  return async () => {
    await untilLinked(chain);
    // This does not wait for the migration: a call that meets it must give the whole answer, or time out.
    const index = questions.findIndex(([, { query }]) => query === 'the');
    const early = await until(
      'a search to be answered',
      async () =>
        (await answersTo(chain, [questions[index]!])).find(({ error }) => error?.code !== 'timeout'),
      SYNC_MS,
    );
    expect(early.total).toBe(answers[index].total);
    await expectAnswers(chain, questions, answers);
    expect(await settingsAndCounts(chain)).toMatchObject(status);
  };
}

/** After a restart, sync takes in new mail from where the release left off. */
async function expectSyncToGoOn(chain: Chain, { mailboxes }: World) {
  for (const mailbox of Object.values(mailboxes)) {
    mailbox.addParsed({ subject: 'Latecomer', text: 'New', date: Date.now() });
    mailbox.remove(mailbox.messages.at(-3)!);
  }
  const hasBoth = async () => (await chain.call('search_emails', { query: 'latecomer' })).total === 2;
  await until('the new mail', hasBoth, SYNC_MS);
  await untilWhole(chain, mailboxes);
}

/** The share of its mail that the account has indexed anew. It is 1 once the migration is over. */
async function shareMigrated(chain: Chain, account: string) {
  const { accounts } = await chain.command('status');
  const { progress } = accounts.find(({ address }) => address === account)!;
  return progress?.phase === 'index' ? progress.done / progress.total! : 1;
}

/** Kills the browser as soon as it is up, and then further and further on. Returns the share done at each later kill. */
async function killDuringMigration(chain: Chain, account: string) {
  await chain.upgradeBrowser();
  await chain.killBrowser();
  const shares: number[] = [];
  for (const wanted of KILL_AT) {
    await chain.upgradeBrowser();
    let share = 0;
    const isDue = async () => (share = await shareMigrated(chain, account)) >= wanted;
    await until('the migration to go on', isDue, SYNC_MS);
    await chain.killBrowser();
    shares.push(share);
  }
  return shares;
}

describe.each(BROWSERS)('a profile that the release filled in %s', (browser) => {
  async function expectSameAfter(
    full: string,
    notes: number,
    interruptions: (chain: Chain) => Promise<void>,
  ) {
    const world = await bothProviders((mailbox) => fill(mailbox, mailbox.address === full ? notes : 600));
    const chain = await startRelease(browser, world.webmail, [full]);
    await syncAndDelete(chain, world);
    const expectSame = await record(chain);
    expect(world.webmail.requests.map(({ kind }) => kind).join()).toMatch(/download|GetAttachment/);
    await chain.closeBrowser();

    world.webmail.requests.length = 0;
    await interruptions(chain);
    await chain.upgradeBrowser();
    await chain.signIn();
    await expectSame();
    await chain.restartBrowser();
    await chain.untilCurrent(SYNC_MS);
    await expectSame();
    const bulk = bulkThreadsOf(world.mailboxes.gmail);
    const asksForLists = ({ kind, ids }: RequestRecord) => kind === 'fd' && ids.every((id) => bulk.has(id));
    expect(world.webmail.requests.filter(asksForContent).filter((request) => !asksForLists(request))).toEqual(
      [],
    );
    await expectSyncToGoOn(chain, world);
  }

  it('gives the same answers, and fetches nothing again but the lists of bulk mail in Gmail', () =>
    expectSameAfter(ACCOUNTS.gmail, 600, async () => {}));

  it('does so too when the browser is killed during the migration', () =>
    expectSameAfter(ACCOUNTS.outlook, 9000, async (chain) => {
      const shares = await killDuringMigration(chain, ACCOUNTS.outlook);
      expect(Math.min(...shares), 'the share migrated at the earliest kill').toBeLessThan(0.8);
    }));

  it('finishes a first sync that the release had begun', async () => {
    const world = await bothProviders((mailbox) => fill(mailbox, 600));
    const { webmail } = world;
    const sessions = [...webmail.gmail, ...webmail.outlook];
    const bodyRequests = (address: string) =>
      webmail.requests.filter((request) => request.account === address && asksForContent(request));
    const idsOf = (requests: RequestRecord[]) => requests.flatMap(({ ids }) => ids);
    // A sign-out holds each account still in mid-sync.
    webmail.onRequest = ({ account }) => {
      if (account && idsOf(bodyRequests(account)).length > 600)
        sessions.find(({ mailbox }) => mailbox.address === account)!.signOut();
    };
    const chain = await startRelease(browser, webmail, ADDRESSES);
    await until(
      'both accounts to be signed out',
      async () => (await chain.command('status')).accounts.every(({ state }) => state === 'signed_out'),
      SYNC_MS,
    );
    const expectSame = await record(chain);
    for (const { messages, bodiesPending, progress } of (await chain.command('status')).accounts)
      expect([messages > bodiesPending, progress !== null]).toEqual([true, true]);
    await chain.killBrowser();

    await chain.upgradeBrowser();
    await expectSame();
    const fetched = ADDRESSES.map((address) => bodyRequests(address).filter(({ status }) => status === 200));
    webmail.requests.length = 0;
    webmail.onRequest = undefined;
    for (const session of sessions) session.signIn();
    await chain.restartBrowser();
    await untilWhole(chain, world.mailboxes);
    const bulk = bulkThreadsOf(world.mailboxes.gmail);
    for (const [index, account] of ADDRESSES.entries()) {
      // The last reply before the sign-out may have been half of a batch, which was never stored.
      const stored = new Set(idsOf(fetched[index]!.slice(0, -1)));
      expect(idsOf(bodyRequests(account)).filter((id) => stored.has(id) && !bulk.has(id))).toEqual([]);
      expect(await chain.call('search_emails', { account, query: 'heron -subject:heron' })).toMatchObject({
        results: expect.arrayContaining([
          expect.objectContaining({ snippet: expect.stringMatching(/heron/) }),
        ]),
        sync_trust: [{ state: 'current', bodies_pending: 0, complete_since: null }],
      });
    }
    await expectSyncToGoOn(chain, world);
  });
});

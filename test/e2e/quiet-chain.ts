import { startChain } from '../demo/chain.ts';
import type { BrowserKind } from '../demo/find-browser.ts';
import { Mailbox, makeMail, Webmail } from '../webmail/index.ts';

/** Each browser has an account of its own name, with one message. */
export async function startQuietChain(kind: BrowserKind) {
  const mailbox = new Mailbox(`${kind}@example.com`);
  await mailbox.add(makeMail({ subject: `For ${kind}`, text: 'The quinces are ripe.' }));
  const webmail = new Webmail();
  webmail.addGmail(mailbox);
  // With no polls and no mail tab, only the link can keep the background awake.
  const chain = await startChain({ browser: kind, webmail, pace: { pollSeconds: 3600, sweepMinutes: 600 } });
  await chain.untilCurrent();
  await chain.closeMailTabs();
  return chain;
}

export const found = (kind: BrowserKind) => ({ results: [{ subject: `For ${kind}` }] });
export const SEARCH = ['search_emails', { query: 'quinces' }] as const;

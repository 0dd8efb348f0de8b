import { addressIn } from '../../shared/account.ts';
import { accountTag, parseId } from '../../shared/ids.ts';
import type { LinkedAccount } from '../../shared/link/messages.ts';
import type { Browser } from './browser.ts';

/** Which browser answers for each account. Where two hold one, that with the narrower mode does. */
export class Owners {
  private readonly byTag = new Map<string, LinkedAccount & { browser: Browser }>();

  constructor(browsers: Browser[]) {
    // Between equals the browser with more accounts wins, so that one search spans as many as it can.
    for (const browser of browsers.toSorted((a, b) => b.accounts.length - a.accounts.length)) {
      for (const account of browser.accounts) {
        const tag = accountTag(account.address);
        const rival = this.byTag.get(tag);
        if (!rival || (rival.mode === 'full' && account.mode === 'metadata')) {
          this.byTag.set(tag, { ...account, browser });
        }
      }
    }
  }

  get browsers(): Browser[] {
    return [...new Set([...this.byTag.values()].map(({ browser }) => browser))];
  }

  get addresses(): string[] {
    return [...this.byTag.values()].map(({ address }) => address).sort();
  }

  ofAccount(account: string): Browser | undefined {
    return this.byTag.get(accountTag(addressIn(account)))?.browser;
  }

  ofId(text: string): Browser | undefined {
    const id = parseId(text);
    return id && id.kind !== 'rfc' ? this.byTag.get(id.tag)?.browser : undefined;
  }
}

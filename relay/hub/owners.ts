import { addressIn } from '../../shared/account.ts';
import { ToolError } from '../../shared/errors.ts';
import { accountTag, parseId } from '../../shared/ids.ts';
import type { Browser } from './browser.ts';
import { forbidsDrafts, holdingsOf, laxerIn, strictestOf, type Holding } from './strictness.ts';

/** Stands where a browser would, for what no browser may answer. */
export class Denial {
  constructor(readonly error: ToolError) {}

  ask(): Promise<never> {
    return Promise.reject(this.error);
  }
}

export type Owner = Browser | Denial;

export interface OwnedAccount {
  address: string;
  owner: Owner;
}

/** Who answers for each account. Where several browsers hold one, the strictest does, and none if none is. */
export class Owners {
  private readonly byTag = new Map<string, OwnedAccount>();

  constructor(browsers: Browser[], { writes = false } = {}) {
    // Between equals the browser with more accounts wins, so that one search spans as many as it can.
    const ranked = browsers.toSorted((a, b) => b.accounts.length - a.accounts.length);
    for (const [tag, holdings] of holdingsOf(ranked)) {
      const address = holdings[0]?.address ?? '';
      this.byTag.set(tag, { address, owner: ownerAmong(holdings, address, writes) });
    }
  }

  get accounts(): OwnedAccount[] {
    return [...this.byTag.values()];
  }

  get all(): Owner[] {
    return [...new Set(this.accounts.map(({ owner }) => owner))];
  }

  get denials(): Denial[] {
    return this.all.filter((owner) => owner instanceof Denial);
  }

  get addresses(): string[] {
    return this.accounts.map(({ address }) => address).sort();
  }

  ofAccount(account: string): Owner | undefined {
    return this.byTag.get(accountTag(addressIn(account)))?.owner;
  }

  ofId(text: string): Owner | undefined {
    const id = parseId(text);
    return id && id.kind !== 'rfc' ? this.byTag.get(id.tag)?.owner : undefined;
  }
}

function ownerAmong(holdings: Holding[], address: string, writes: boolean): Owner {
  const strictest = strictestOf(holdings);
  if (!strictest) return new Denial(conflict(holdings, address));
  const isVetoed = writes && holdings.some((other) => other !== strictest && forbidsDrafts(other));
  if (!isVetoed || strictest.withholdsAll) return strictest.browser;
  return new Denial(
    new ToolError(
      'not_permitted',
      `Several browsers hold ${address}, and not all of them allow drafts to be saved.`,
      "Only the person can allow it, in Mailsill's options in each browser.",
    ),
  );
}

function conflict(holdings: Holding[], address: string): ToolError {
  const otherwise = 'or remove the account from all browsers but one.';
  if (holdings.some(({ limits }) => !limits)) {
    return new ToolError(
      'version_mismatch',
      `Several browsers hold ${address}, and an extension is too old to say what it withholds, so none answers for it.`,
      `The person has to update the Mailsill extension in each browser, ${otherwise}`,
    );
  }
  const settings = new Set(holdings.flatMap((one) => holdings.flatMap((other) => laxerIn(one, other))));
  return new ToolError(
    'not_permitted',
    `Several browsers hold ${address}, and each withholds something that another shows, so none answers for it.`,
    `The person has to make these the same in Mailsill's options in each browser (${[...settings].join(', ')}), ${otherwise}`,
  );
}

import type { LinkedAccount } from '../../shared/link/messages.ts';
import type { CheckSection } from '../../shared/self-check.ts';

/** The answer to a `status` request. */
export interface HubStatus {
  browsers: { accounts: Pick<LinkedAccount, 'address' | 'mode'>[] }[];
  /** How many accounts are refused, since no browser that holds them is the strictest. An older hub does not say. */
  conflicts?: number;
  /** How many more browsers are paired but speak another version of the link. */
  mismatched: number;
  agents: string[];
}

/** The answer to a `self_check` request. */
export interface SelfCheck {
  sections: CheckSection[];
}

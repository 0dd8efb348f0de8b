import type { ProviderKind } from './account.ts';

/** How much may be asked of a webmail. */
export interface Pace {
  /** Requests in flight at once. */
  concurrency: number;
  /** Requests start between this and one and a half times this apart. */
  gapMs: number;
  /** Downloads for each account. A fifth is kept for polls and for what agents ask. */
  megabytesPerDay: number;
  pollSeconds: number;
  sweepMinutes: number;
}

/** The part of a provider that is plain data, and so can be sent to the extension's pages. */
export interface ProviderInfo {
  readonly kind: ProviderKind;
  readonly name: string;
  /** The company that runs the webmail. */
  readonly vendor: string;
  /** Where a person signs in. */
  readonly signInPages: { label: string; url: string }[];
  /** What else a person must do for an account to be found. */
  readonly signInHint?: string;
  readonly defaultPace: Pace;
  /** What is known to happen to those who go faster. */
  readonly paceWarning?: string;
  readonly capabilities: {
    /** False if a message's recipients and ids come only along with its body. */
    listsFullHeaders: boolean;
  };
}

/** Such as "Gmail or Outlook". */
export const anyWebmail = (providers: readonly Pick<ProviderInfo, 'name'>[]): string =>
  new Intl.ListFormat('en', { type: 'disjunction' }).format(providers.map(({ name }) => name));

import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Mode } from '../../../shared/account.ts';
import type { ProviderInfo } from '../../../shared/provider-info.ts';
import { send } from '../../control/channel.ts';
import type { HidingRule, Status } from '../../control/commands.ts';
import { ActionButton, LinkButton } from '../kit/button.tsx';
import { Badge, Notice } from '../kit/notice.tsx';
import { OptionalSite } from '../status/host-access.tsx';
import { asleep, useSleepingTab, WakeButton } from '../status/sleeping-tab.tsx';
import { ModeChoice } from './mode-choice.tsx';
import { RuleEditor, useTypedRule } from './rule-editor.tsx';
import { webmailWithoutRecipients, parseRules, withRules } from './rules.ts';
import { WindowChoice } from './window-choice.tsx';

/** The signed-in accounts that are not added yet, and how to bring up one that is missing. */
export function FoundAccounts({ status }: { status: Status }): VNode {
  const { accounts, found, discovering, discoveryErrors, providers } = status;
  const none = accounts.length + found.length === 0;
  return (
    <>
      {providers.flatMap((provider) =>
        found
          .filter((account) => account.provider === provider.kind)
          .map(({ address }) => <FoundAccount key={address} address={address} provider={provider} />),
      )}
      <section class="card outline stack tight">
        <h2 aria-live="polite">
          {!none ? 'Is an account missing?' : discovering ? 'Looking for accounts…' : 'No account found yet'}
        </h2>
        <p class="hint">
          Sign in to it in this browser. {providers.flatMap(({ signInHint }) => signInHint ?? []).join(' ')}
        </p>
        {discoveryErrors.map((error) => (
          <Notice key={error} tone="warning" title={error} />
        ))}
        {providers
          .filter(({ kind }) => ![...accounts, ...found].some(({ provider }) => provider === kind))
          .map((provider) => (
            <SleepingTabNotice key={provider.kind} provider={provider} />
          ))}
        <div class="row">
          <ActionButton name="discover" busy={discovering} work={() => send('discover')}>
            Look again
          </ActionButton>
          {providers
            .flatMap(({ signInPages }) => signInPages)
            .map(({ label, url }) => (
              <LinkButton key={url} href={url}>
                {label}
              </LinkButton>
            ))}
        </div>
        <details open={none}>
          <summary>Other sites, and accounts that cannot be read</summary>
          <div class="stack">
            {providers
              .flatMap(({ optionalAccess = [] }) => optionalAccess)
              .map((site) => (
                <OptionalSite key={site.label} {...site} />
              ))}
            <p class="hint">{providers.flatMap(({ unreadAccounts }) => unreadAccounts ?? []).join(' ')}</p>
          </div>
        </details>
      </section>
    </>
  );
}

function SleepingTabNotice({ provider }: { provider: ProviderInfo }): VNode | null {
  // A provider without this hint finds its accounts without a tab.
  const tab = useSleepingTab(provider.signInHint ? provider : undefined);
  if (!tab) return null;
  return (
    <Notice tone="warning" title={asleep(provider)}>
      <p>Its account is found only while it is open and awake.</p>
      <div class="row">
        <WakeButton tab={tab} provider={provider} />
      </div>
    </Notice>
  );
}

function FoundAccount({ address, provider }: { address: string; provider: ProviderInfo }): VNode {
  const [mode, setMode] = useState<Mode>('metadata');
  const [notBefore, setNotBefore] = useState<number | null>(null);
  const [rules, setRules] = useState<HidingRule[]>([]);
  const typing = useTypedRule();

  async function add(): Promise<void> {
    // A rule that was typed but not added is surely meant: without it, the mail would be stored.
    const { kind, value } = typing.typed;
    const typed = value.trim() === '' ? [] : parseRules(kind, value);
    await send('addAccount', address, { mode, notBefore, rules: withRules(rules, typed) });
  }

  return (
    <section class="card stack" aria-label={address} data-found={address}>
      <div class="row spread top">
        <div class="grow">
          <h2 class="address">{address}</h2>
          <p class="hint">{provider.name} · Nothing is stored until you add it</p>
        </div>
        <Badge tone="neutral">Found</Badge>
      </div>
      <ModeChoice mode={mode} onChange={setMode} />
      <details>
        <summary>Leave out older mail, folders or people</summary>
        <div class="stack">
          <WindowChoice notBefore={notBefore} onChange={setNotBefore} />
          <RuleEditor
            {...typing}
            rules={rules}
            folderPaths={[]}
            unmatchedFolders={[]}
            webmailWithoutRecipients={webmailWithoutRecipients(provider, { mode, completeHeaders: false })}
            onChange={(changed) => {
              setRules(changed);
              return true;
            }}
          />
        </div>
      </details>
      <div class="row">
        <ActionButton name="add" kind="primary" work={add}>
          Add this account
        </ActionButton>
      </div>
    </section>
  );
}

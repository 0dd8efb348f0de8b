import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { PROVIDER_NAMES, type Mode } from '../../../shared/account.ts';
import { send } from '../../control/channel.ts';
import type { HidingRule, Status } from '../../control/commands.ts';
import { ActionButton, LinkButton } from '../kit/button.tsx';
import { Badge, Notice } from '../kit/notice.tsx';
import { ModeChoice } from './mode-choice.tsx';
import { RuleEditor, useTypedRule } from './rule-editor.tsx';
import { missesRecipients, parseRules, withRules } from './rules.ts';
import { WindowChoice } from './window-choice.tsx';

/** The signed-in accounts that are not added yet, and how to bring up one that is missing. */
export function FoundAccounts({ status }: { status: Status }): VNode {
  const { accounts, found, discovering, discoveryErrors } = status;
  const none = accounts.length + found.length === 0;
  return (
    <>
      {found.map((account) => (
        <FoundAccount key={account.address} {...account} />
      ))}
      <section class="card outline stack tight">
        <h2 aria-live="polite">
          {!none ? 'Is an account missing?' : discovering ? 'Looking for accounts…' : 'No account found yet'}
        </h2>
        <p class="hint">
          Sign in to it in this browser. Outlook is found only through its own tab: open it, or reload it if
          it is open already.
        </p>
        {discoveryErrors.map((error) => (
          <Notice key={error} tone="warning" title={error} />
        ))}
        <div class="row">
          <ActionButton name="discover" busy={discovering} work={() => send('discover')}>
            Look again
          </ActionButton>
          <LinkButton href="https://mail.google.com/">Gmail</LinkButton>
          <LinkButton href="https://outlook.office.com/mail/">Outlook for work</LinkButton>
          <LinkButton href="https://outlook.live.com/mail/">Outlook.com</LinkButton>
        </div>
      </section>
    </>
  );
}

function FoundAccount({ address, provider }: Status['found'][number]): VNode {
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
          <p class="hint">{PROVIDER_NAMES[provider]} · Nothing is stored until you add it</p>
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
            missesRecipients={missesRecipients(provider, { mode, completeHeaders: false })}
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

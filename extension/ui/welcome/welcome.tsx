import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Status } from '../../control/commands.ts';
import { AccountState } from '../account/account-state.tsx';
import { FoundAccounts } from '../account/found-accounts.tsx';
import { Button } from '../kit/button.tsx';
import { Heading } from '../kit/heading.tsx';
import { Brand, Icon } from '../kit/icon.tsx';
import { needsCode } from '../pairing/link-state.tsx';
import { Pairing } from '../pairing/pairing.tsx';
import { HostAccessNotice } from '../status/host-access.tsx';
import { PausedNotice } from '../status/pause.tsx';
import { ConsentButton, Disclosure } from './consent.tsx';
import { FirstQuestion } from './first-question.tsx';

interface GuideStep {
  name: string;
  title: string;
  lead: string;
  view: (status: Status) => VNode;
  /** What must be done before the next step; null once it is. */
  missing: (status: Status) => string | null;
}

const PRIVACY: GuideStep = {
  name: 'Privacy',
  title: 'Let your agent read your mail, on your terms',
  lead: 'Mailsill keeps a copy of your webmail in this browser, and answers your AI agent’s questions from it.',
  view: ({ providers }) => <Disclosure providers={providers} />,
  missing: ({ consented }) => (consented ? null : 'Agree to go on.'),
};

const STEPS: GuideStep[] = [
  PRIVACY,
  {
    name: 'Accounts',
    title: 'Choose what agents can see',
    lead: 'Add the accounts that you want. You can change each choice later.',
    view: (status) => (
      <>
        {status.accounts.map((account) => (
          <section key={account.address} class="card" data-account={account.address}>
            <AccountState account={account} />
          </section>
        ))}
        <FoundAccounts status={status} />
      </>
    ),
    missing: ({ accounts }) => (accounts.length > 0 ? null : 'Add an account to go on.'),
  },
  {
    name: 'Agent',
    title: 'Connect your agent',
    lead: 'A small relay on this computer carries your agent’s questions to this browser. You pair the two once.',
    view: ({ link }) => <Pairing link={link} />,
    missing: ({ link }) => (needsCode(link) ? 'Pair to go on.' : null),
  },
  {
    name: 'Try it',
    title: 'Ask your first question',
    lead: 'Restart your agent and try this. The newest mail is synced first, so there is no need to wait. Keep this browser open.',
    view: (status) => <FirstQuestion status={status} />,
    missing: () => null,
  },
];

function firstUnfinished(status: Status): number {
  const index = STEPS.findIndex(({ missing }) => missing(status) !== null);
  return index === -1 ? STEPS.length - 1 : index;
}

/** The first-run guide. Opened again, it resumes at the first step that is not done. */
export function Welcome({ status }: { status: Status }): VNode {
  const [index, setIndex] = useState(() => firstUnfinished(status));
  const step = STEPS[index] ?? PRIVACY;
  const missing = step.missing(status);
  const next = (): void => setIndex(index + 1);

  function forward(): VNode {
    if (!status.consented) return <ConsentButton onAgreed={next} />;
    if (missing !== null) return <p class="hint">{missing}</p>;
    return index < STEPS.length - 1 ? (
      <Button name="next" kind="primary" onClick={next}>
        Continue
      </Button>
    ) : (
      <a class="button primary" href="/options.html">
        Finish
      </a>
    );
  }

  return (
    <div class="guide">
      <header class="row spread">
        <Brand />
        <ol class="steps" aria-label="Steps">
          {STEPS.map(({ name }, position) => (
            <li key={name} aria-current={position === index ? 'step' : undefined}>
              <span class="mark">{position < index ? <Icon name="check" /> : position + 1}</span>
              {name}
            </li>
          ))}
        </ol>
      </header>
      <main class="stack">
        <Heading title={step.title}>{step.lead}</Heading>
        {status.paused && <PausedNotice />}
        {status.consented && !status.hostAccess && <HostAccessNotice providers={status.providers} />}
        {step.view(status)}
        <div class="row end">
          {index > 0 && (
            <div class="grow">
              <Button name="back" onClick={() => setIndex(index - 1)}>
                Back
              </Button>
            </div>
          )}
          {forward()}
        </div>
      </main>
    </div>
  );
}

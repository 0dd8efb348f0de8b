import type { VNode } from 'preact';
import type { Status } from '../../control/commands.ts';
import { LastActivity } from '../activity/last-activity.tsx';
import { CopyButton } from '../kit/button.tsx';
import { LinkState } from '../pairing/link-state.tsx';

export function FirstQuestion({ status }: { status: Status }): VNode {
  const question = status.accounts.some(({ policy }) => policy.mode === 'full')
    ? 'Using Mailsill, go through this week’s mail and tell me what still needs a reply.'
    : 'Using Mailsill, tell me who wrote to me most this month, and what is still unread.';
  return (
    <>
      <div class="card row question">
        <p class="grow">“{question}”</p>
        <CopyButton text={question}>Copy</CopyButton>
      </div>
      <section class="card stack divided">
        <LinkState link={status.link} />
        <LastActivity entry={status.lastActivity} />
      </section>
    </>
  );
}

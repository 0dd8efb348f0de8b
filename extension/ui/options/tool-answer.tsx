import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { SyncTrust } from '../../../shared/account.ts';
import { formatCount } from '../../../shared/counts.ts';
import type { ErrorBody } from '../../../shared/errors.ts';
import { formatMoment } from '../format.ts';
import { Notice } from '../kit/notice.tsx';

export interface Call {
  tool: string;
  /** The answer, exactly as an agent gets it. */
  text: string;
}

/** The fields that this page shows of a search row or a message. */
interface Mail {
  id: string;
  account: string;
  subject: string | null;
  from: string | null;
  received_at: string;
  snippet?: string;
  body?: string | null;
  body_omissions?: string[];
}

type Found = { results: Mail[]; total: number; warnings?: string[]; sync_trust: SyncTrust[] };
type Answer = { error: ErrorBody } | { message: Mail } | Found;
type OnRead = (id: string, hasContent: boolean) => void;

export function ToolAnswer({ call, onRead }: { call: Call; onRead: OnRead }): VNode {
  const answer = useMemo(() => JSON.parse(call.text) as Answer, [call]);
  return (
    <>
      {'error' in answer && (
        <Notice tone="danger" title={answer.error.message} alert>
          <p>{answer.error.hint}</p>
        </Notice>
      )}
      {'results' in answer && <Results found={answer} onRead={onRead} />}
      {'message' in answer && <Message mail={answer.message} />}
      <details>
        <summary>
          The whole answer of {call.tool} ({formatCount(call.text.length, 'character')})
        </summary>
        <pre>{JSON.stringify(answer, null, 2)}</pre>
      </details>
    </>
  );
}

function Envelope({ mail }: { mail: Mail }): VNode {
  return (
    <>
      <span class="row spread hint">
        <bdi>{mail.from ?? 'No sender'}</bdi>
        <span>{formatMoment(Date.parse(mail.received_at))}</span>
      </span>
      <strong dir="auto">{mail.subject || 'No subject'}</strong>
    </>
  );
}

function Results({ found, onRead }: { found: Found; onRead: OnRead }): VNode {
  const { results, total, warnings = [], sync_trust: accounts } = found;
  const hasContent = (mail: Mail): boolean =>
    accounts.some(({ account, mode }) => account === mail.account && mode === 'full');
  return (
    <>
      <p class="hint" role="status">
        {total === 0
          ? 'No mail matches.'
          : `${formatCount(total, 'message')} found, ${formatCount(results.length, 'conversation')} shown.`}
      </p>
      {warnings.map((warning) => (
        <Notice key={warning} tone="warning" title={warning} />
      ))}
      {results.length > 0 && (
        <ul class="card list">
          {results.map((mail) => (
            <li key={mail.id}>
              <button type="button" class="mail" onClick={() => onRead(mail.id, hasContent(mail))}>
                <Envelope mail={mail} />
                {mail.snippet && (
                  <span class="hint" dir="auto">
                    {mail.snippet}
                  </span>
                )}
              </button>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function Message({ mail }: { mail: Mail }): VNode {
  const { body, body_omissions: omissions = [] } = mail;
  const article = useRef<HTMLElement>(null);
  // The row that had the focus is gone.
  useLayoutEffect(() => article.current?.focus(), []);
  return (
    <article ref={article} tabIndex={-1} class="card stack divided">
      <div class="mail">
        <Envelope mail={mail} />
      </div>
      {typeof body === 'string' ? (
        <p class="body" dir="auto">
          {body}
        </p>
      ) : (
        <p class="hint">The agent gets the headers, and none of the text.</p>
      )}
      {omissions.length > 0 && <p class="hint">Left out: {omissions.join(', ').replaceAll('_', ' ')}.</p>}
    </article>
  );
}

import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { formatCount } from '../../../shared/counts.ts';
import { parseResult, type ToolResult } from '../../../shared/result.ts';
import type { ResultOf } from '../../../shared/tools/index.ts';
import type { BodyFields, CompactHeaders } from '../../../shared/tools/results.ts';
import { formatMoment } from '../format.ts';
import { Notice } from '../kit/notice.tsx';

export interface TriedCall {
  tool: 'search_emails' | 'search_emails_metadata' | 'read_message' | 'get_email_metadata';
  /** The answer, exactly as an agent gets it. */
  result: ToolResult;
}

type Heading = Pick<CompactHeaders, 'account' | 'from' | 'received_at' | 'subject'>;
type OnRead = (id: string, hasContent: boolean) => void;

export function ToolAnswer({ call, onRead }: { call: TriedCall; onRead: OnRead }): VNode {
  const answer = useMemo(() => parseResult<ResultOf<typeof call.tool>>(call.result), [call]);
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
          The whole answer of {call.tool} ({formatCount(call.result.content[0].text.length, 'character')})
        </summary>
        <pre>{JSON.stringify(answer, null, 2)}</pre>
      </details>
    </>
  );
}

function Envelope({ mail }: { mail: Heading }): VNode {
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

function Results({ found, onRead }: { found: ResultOf<'search_emails'>; onRead: OnRead }): VNode {
  const { results, total, warnings, sync_trust: accounts } = found;
  const hasContent = (mail: Heading): boolean =>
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

function Message({ mail }: { mail: Heading & Partial<Pick<BodyFields, 'body' | 'body_omissions'>> }): VNode {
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

import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { send } from '../../control/channel.ts';
import { Button } from '../kit/button.tsx';
import { Form } from '../kit/form.tsx';
import { ErrorText } from '../kit/notice.tsx';
import { useAction } from '../status/use-action.ts';
import { ToolAnswer, type TriedCall } from './tool-answer.tsx';

const SEARCH_ROWS = 10;

export function AgentView(): VNode {
  const [query, setQuery] = useState('');
  const [metadataOnly, setMetadataOnly] = useState(false);
  const [search, setSearch] = useState<TriedCall | null>(null);
  const [reading, setReading] = useState<TriedCall | null>(null);
  const { busy, error, run } = useAction();

  async function call(tool: TriedCall['tool'], args: Record<string, unknown>): Promise<TriedCall> {
    return { tool, result: await send('tryTool', tool, args) };
  }

  async function find(): Promise<void> {
    const args = { limit: SEARCH_ROWS, ...(query.trim() === '' ? {} : { query }) };
    setSearch(await call(metadataOnly ? 'search_emails_metadata' : 'search_emails', args));
    setReading(null);
  }

  async function read(id: string, hasContent: boolean): Promise<void> {
    setReading(
      await call(hasContent && !metadataOnly ? 'read_message' : 'get_email_metadata', { message_id: id }),
    );
  }

  /** What is on show was the other agent's answer. */
  function changeAccess(isNarrow: boolean): void {
    setMetadataOnly(isNarrow);
    setSearch(null);
    setReading(null);
  }

  const shown = reading ?? search;
  return (
    <>
      <Form class="card stack tight" onSubmit={() => run(find)}>
        <div class="row">
          <input
            type="search"
            class="grow"
            name="query"
            aria-label="Search query"
            placeholder="invoice newer_than:30d has:attachment"
            value={query}
            onInput={(event) => setQuery(event.currentTarget.value)}
          />
          <Button name="search" kind="primary" busy={busy}>
            Search
          </Button>
        </div>
        <label class="row hint">
          <input
            type="checkbox"
            name="metadata-only"
            checked={metadataOnly}
            onChange={(event) => changeAccess(event.currentTarget.checked)}
          />
          As an agent that has only the metadata tools
        </label>
      </Form>
      <ErrorText error={error} />
      {reading && (
        <div class="row">
          <Button name="back" onClick={() => setReading(null)}>
            Back to the results
          </Button>
        </div>
      )}
      {shown && <ToolAnswer call={shown} onRead={(id, hasContent) => run(() => read(id, hasContent))} />}
    </>
  );
}

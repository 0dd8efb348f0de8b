import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../shared/errors.ts';
import { send } from '../../control/channel.ts';
import type { ActivityEntry, Status } from '../../control/commands.ts';
import { formatMoment } from '../format.ts';
import { ActionButton, Button } from '../kit/button.tsx';
import { confirm } from '../kit/confirm.tsx';
import { ErrorText } from '../kit/notice.tsx';
import { deedOf, outcomeOf, shownArgumentOf } from './describe.ts';

const PAGE = 50;
/** Far more than the log keeps. */
const EVERYTHING = 1_000_000;

async function exportLog(): Promise<void> {
  const entries = await send('activity', EVERYTHING);
  const rows = entries.map((entry) => ({ ...entry, at: new Date(entry.at).toISOString() }));
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([JSON.stringify(rows, null, 2)], { type: 'application/json' }));
  link.download = 'mailsill-activity.json';
  link.click();
}

async function clearLog(): Promise<void> {
  const agreed = await confirm({
    title: 'Clear the activity log?',
    body: 'The record of what agents have asked for is deleted for good.',
    action: 'Clear the log',
    destructive: true,
  });
  if (agreed) await send('clearActivity');
}

export function ActivityLog({ status }: { status: Status }): VNode | null {
  const [limit, setLimit] = useState(PAGE);
  const [entries, setEntries] = useState<ActivityEntry[] | null>(null);
  const [error, setError] = useState<string | null>(null);
  useEffect(() => {
    send('activity', limit + 1).then(setEntries, (failure: unknown) => setError(messageOf(failure)));
  }, [limit, status.lastActivity?.at]);

  if (entries === null) return <ErrorText error={error} />;
  if (entries.length === 0) return <p class="card outline empty">No agent has asked for anything yet.</p>;
  return (
    <>
      <div class="row">
        <ActionButton name="export" work={exportLog}>
          Export as JSON
        </ActionButton>
        <ActionButton name="clear" work={clearLog}>
          Clear…
        </ActionButton>
      </div>
      <ul class="card list">
        {entries.slice(0, limit).map((entry, index) => (
          <Entry
            key={`${entry.at} ${entries.findIndex(({ at }) => at === entry.at) - index}`}
            entry={entry}
          />
        ))}
      </ul>
      {entries.length > limit && (
        <div class="row">
          <Button onClick={() => setLimit(limit + 4 * PAGE)}>Show older</Button>
        </div>
      )}
    </>
  );
}

function Entry({ entry }: { entry: ActivityEntry }): VNode {
  const { at, client, tool, args, messageIds, error } = entry;
  const shown = shownArgumentOf(entry);
  return (
    <li>
      <details class="entry">
        <summary>
          <span class="grow">
            <bdi>
              <strong>{client}</strong>
            </bdi>{' '}
            {deedOf(entry)} {shown !== null && <code>{shown}</code>}
            <span class={error === null ? 'hint' : 'error'}>{outcomeOf(entry)}</span>
          </span>
          <time class="hint">{formatMoment(at)}</time>
        </summary>
        <pre>{JSON.stringify({ tool, arguments: args, messages: messageIds }, null, 2)}</pre>
      </details>
    </li>
  );
}

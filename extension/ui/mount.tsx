import { render, type ComponentType, type VNode } from 'preact';
import type { Status } from '../control/commands.ts';
import { Notice } from './kit/notice.tsx';
import { useStatus } from './status/use-status.ts';
import './styles/index.css';

type PageView = ComponentType<{ status: Status }>;

function Root({ page: Page }: { page: PageView }): VNode {
  const { status, error } = useStatus();
  return (
    <>
      {error !== null && (
        <div class="unreachable">
          <Notice tone="danger" title="Mailsill is not answering" alert>
            <p>{error}</p>
            <p>If this lasts, turn Mailsill off and on again on the browser’s extensions page.</p>
          </Notice>
        </div>
      )}
      {status && <Page status={status} />}
    </>
  );
}

/** Draws a page, and draws it again whenever the background's status is read anew. */
export function mount(page: PageView): void {
  render(<Root page={page} />, document.body);
}

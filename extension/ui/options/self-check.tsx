import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { browser } from 'wxt/browser';
import { formatCount } from '../../../shared/counts.ts';
import type { CheckSection, CheckStep } from '../../../shared/self-check.ts';
import { send } from '../../control/channel.ts';
import { Button, CopyButton } from '../kit/button.tsx';
import { Badge, ErrorText, type Tone } from '../kit/notice.tsx';
import { useAction } from '../status/use-action.ts';

const VERDICTS: Record<CheckStep['status'], [label: string, tone: Tone]> = {
  ok: ['OK', 'good'],
  warning: ['Warning', 'warning'],
  failed: ['Failed', 'danger'],
  skipped: ['Skipped', 'neutral'],
};

function summaryOf(steps: CheckStep[]): string {
  const count = (wanted: CheckStep['status']): number =>
    steps.filter(({ status }) => status === wanted).length;
  return `${count('ok')} passed, ${count('failed')} failed, ${formatCount(count('warning'), 'warning')}.`;
}

const reportOf = (sections: CheckSection[]): string =>
  JSON.stringify(
    { version: browser.runtime.getManifest().version, browser: navigator.userAgent, sections },
    null,
    2,
  );

export function SelfCheck(): VNode {
  const [sections, setSections] = useState<CheckSection[] | null>(null);
  const { busy, error, run } = useAction();
  return (
    <>
      <div class="row">
        <Button
          name="check"
          kind="primary"
          busy={busy}
          onClick={() => run(() => send('selfCheck').then(setSections))}
        >
          Run the self-check
        </Button>
        {sections && <CopyButton text={reportOf(sections)}>Copy the report</CopyButton>}
        <p role="status">
          {busy
            ? 'Checking, at the usual pace…'
            : sections && summaryOf(sections.flatMap(({ steps }) => steps))}
        </p>
      </div>
      <ErrorText error={error} />
      <p class="hint">
        The report is made to be shared: it holds no address, id, token or text of your mail.
      </p>
      {sections?.map(({ title, steps }) => (
        <details
          key={title}
          class="card check"
          open={steps.some(({ status }) => status === 'failed' || status === 'warning')}
        >
          <summary>
            {title} <span class="hint">{summaryOf(steps)}</span>
          </summary>
          <ul class="list">
            {steps.map((step) => (
              <Step key={step.name} {...step} />
            ))}
          </ul>
        </details>
      ))}
    </>
  );
}

function Step({ name, status, detail, remedy, shape }: CheckStep): VNode {
  const [label, tone] = VERDICTS[status];
  return (
    <li class="row spread top">
      <div class="grow">
        <strong>{name}</strong>
        <p class="hint">{detail}</p>
        {remedy && <p>{remedy}</p>}
        {shape && (
          <details>
            <summary>Shape of the reply</summary>
            <pre>{shape}</pre>
          </details>
        )}
      </div>
      <Badge tone={tone}>{label}</Badge>
    </li>
  );
}

import type { ComponentChildren, VNode } from 'preact';
import { Icon } from './icon.tsx';

export type Tone = 'good' | 'neutral' | 'warning' | 'danger';

interface NoticeProps {
  tone: 'warning' | 'danger';
  title: string;
  /** Has a screen reader speak it at once. */
  alert?: boolean;
  children?: ComponentChildren;
}

export function Notice({ tone, title, alert, children }: NoticeProps): VNode {
  return (
    <div class={`notice ${tone}`} role={alert ? 'alert' : undefined}>
      <Icon name="warning" />
      <div class="stack tight">
        <strong>{title}</strong>
        {children}
      </div>
    </div>
  );
}

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function ErrorText({ error }: { error: string | null }): VNode | null {
  return error === null ? null : (
    <p class="error" role="alert">
      {error}
    </p>
  );
}

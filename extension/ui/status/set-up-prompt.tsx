import type { VNode } from 'preact';
import { Icon } from '../kit/icon.tsx';

export function SetUpPrompt({ consented }: { consented: boolean }): VNode {
  return (
    <div class="card stack empty">
      <Icon name="mail" />
      <div class="stack tight">
        <h2>{consented ? 'No account added yet' : 'Nothing has been read yet'}</h2>
        <p class="hint">Choose your accounts and what an agent can see of them, then connect the agent.</p>
      </div>
      <a class="button primary" href="/welcome.html" target="_blank">
        {consented ? 'Continue the set-up' : 'Set up Mailsill'}
      </a>
    </div>
  );
}

import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { send } from '../../control/channel.ts';
import type { LinkStatus } from '../../control/commands.ts';
import { ActionButton, Button, CopyButton } from '../kit/button.tsx';
import { confirm } from '../kit/confirm.tsx';
import { Form } from '../kit/form.tsx';
import { ErrorText } from '../kit/notice.tsx';
import { useAction } from '../status/use-action.ts';
import { LinkState, needsCode } from './link-state.tsx';

const SETUP_COMMAND = 'mailsill setup';

async function unpair(): Promise<void> {
  const agreed = await confirm({
    title: 'Unpair this browser?',
    body: 'Every agent loses access until you paste a code again. The cached mail stays.',
    action: 'Unpair',
    destructive: true,
  });
  if (agreed) await send('unpair');
}

export function Pairing({ link }: { link: LinkStatus }): VNode {
  return (
    <>
      {link.state !== 'unpaired' && (
        <section class="card stack">
          <LinkState link={link} />
          <div class="row spread">
            <p class="hint grow">
              To add another agent, run <code>{SETUP_COMMAND}</code> again.
            </p>
            <ActionButton name="unpair" work={unpair}>
              Unpair…
            </ActionButton>
          </div>
        </section>
      )}
      {needsCode(link) && <PairingSteps />}
    </>
  );
}

function PairingSteps(): VNode {
  const [code, setCode] = useState('');
  const { busy, error, run } = useAction();
  return (
    <ol class="card stack numbered">
      <li class="stack tight">
        <h2>Run this in a terminal</h2>
        <div class="row">
          <code class="command grow">{SETUP_COMMAND}</code>
          <CopyButton text={SETUP_COMMAND}>Copy</CopyButton>
        </div>
        <p class="hint">
          It adds Mailsill to the agents that you choose, and prints a code. For the code alone, run{' '}
          <code>mailsill pair</code>. Mailsill’s README says how to install the command.
        </p>
      </li>
      <li class="stack tight">
        <h2>
          <label for="code">Paste the code</label>
        </h2>
        <Form class="row" onSubmit={() => run(() => send('pair', code.trim()))}>
          <input
            id="code"
            class="grow mono"
            required
            autocomplete="off"
            spellcheck={false}
            aria-invalid={error !== null}
            value={code}
            onInput={(event) => setCode(event.currentTarget.value)}
          />
          <Button name="pair" kind="primary" busy={busy}>
            Pair
          </Button>
        </Form>
        <ErrorText error={error} />
        <p class="hint">Treat it like a password, and paste it nowhere else.</p>
      </li>
    </ol>
  );
}

import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import type { Mode } from '../../../shared/account.ts';
import { MODE_NAMES } from '../format.ts';

const MODES: [Mode, string][] = [
  [
    'metadata',
    'Who wrote to whom, when, the subject and the folder. The text of your mail and its files are never stored.',
  ],
  [
    'full',
    'Also the text of your mail and its attachments, so that an agent can search, read and summarise them.',
  ],
];

export function ModeChoice({ mode, onChange }: { mode: Mode; onChange: (mode: Mode) => void }): VNode {
  const group = useId();
  return (
    <fieldset>
      <legend>What agents can see</legend>
      <div class="choices">
        {MODES.map(([value, meaning]) => (
          <label class="choice" key={value}>
            <input
              type="radio"
              name={group}
              value={value}
              checked={value === mode}
              onChange={() => onChange(value)}
            />
            <span>
              <strong>{MODE_NAMES[value]}</strong>
              <span class="hint">{meaning}</span>
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

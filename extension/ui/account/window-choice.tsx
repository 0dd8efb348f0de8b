import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { fromDateField, monthsAgo, toDateField } from './days.ts';

const PRESETS: [months: number, label: string][] = [
  [1, 'From a month ago'],
  [3, 'From three months ago'],
  [12, 'From a year ago'],
  [36, 'From three years ago'],
];

interface WindowChoiceProps {
  notBefore: number | null;
  onChange: (notBefore: number | null) => void;
  /** Stands beside the fields. */
  children?: ComponentChildren;
}

export function WindowChoice({ notBefore, onChange, children }: WindowChoiceProps): VNode {
  const presets = PRESETS.map(([months, label]) => ({ start: monthsAgo(months), label }));
  const ownDate = notBefore !== null && !presets.some(({ start }) => start === notBefore);
  return (
    <fieldset>
      <legend>How far back</legend>
      <p class="hint">Older mail is not stored, and agents are told where the cache begins.</p>
      <div class="row">
        <select
          name="window"
          aria-label="How far back"
          value={notBefore ?? ''}
          onChange={({ currentTarget: { value } }) => onChange(value === '' ? null : Number(value))}
        >
          <option value="">The whole mailbox</option>
          {presets.map(({ start, label }) => (
            <option key={label} value={start}>
              {label}
            </option>
          ))}
          {ownDate && <option value={notBefore}>From a date</option>}
        </select>
        {notBefore !== null && <DayField day={notBefore} onChange={onChange} />}
        {children}
      </div>
    </fieldset>
  );
}

/** Holds what is typed, so that a half-typed date survives the page being drawn again. */
function DayField({ day, onChange }: { day: number; onChange: (day: number) => void }): VNode {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <input
      type="date"
      aria-label="First day to keep"
      required
      min="1970-01-02"
      max={toDateField(Date.now())}
      value={typed ?? toDateField(day)}
      onInput={({ currentTarget: { value, validity } }) => {
        setTyped(value);
        if (validity.valid) onChange(fromDateField(value));
      }}
      onBlur={() => setTyped(null)}
    />
  );
}

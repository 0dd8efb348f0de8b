import type { DraftRecord, DraftResult } from '../results.ts';
import { abridged, startOf } from './body.ts';
import { headersWithin } from './headers.ts';
import type { Fitting } from './room.ts';
import { warningsWithin } from './warnings.ts';

const WARNING_LENGTH = 300;

/** The quote is at the end of the text, and so goes first. It must not fail, since the draft may have been saved. */
export function shrinkDraft(
  { draft, ...envelope }: DraftResult,
  { room }: Fitting<unknown, DraftResult>,
): DraftResult {
  const headers = headersWithin<DraftRecord>({ ...draft, text: '', html: null }, room.part(room.size / 3));
  const warnings = [
    ...warningsWithin(
      envelope.warnings.map((text) => abridged(text, WARNING_LENGTH)),
      room.part(room.size / 4),
    ),
    'The draft is cut to fit this result: its quote from the end, and any long list. A saved draft is whole.',
  ];
  const upTo = (count: number): DraftResult => ({
    ...envelope,
    warnings,
    draft: { ...headers, text: startOf(draft.text, count), html: draft.html && startOf(draft.html, count) },
  });
  return upTo(room.largest(0, room.size, upTo));
}

import { oneLine } from '../address.ts';

/** What mail programs write for "Re" in their language. `VS` is left out: in Danish it marks a forward. */
const MARKERS =
  're|aw|antw|antwort|sv|odp|ynt|res|rif|r|vá|atb|отв|ответ|відп|απ|σχετ|השב|رد|回复|回覆|答复|答覆|返信|회신|답장|ตอบกลับ';

/** A marker with its count, as in `RE[2]:`, or a list's tag, behind which further markers can stand. */
const PREFIX = new RegExp(
  String.raw`(?:(?:${MARKERS}) ?(?:[[(]\d{1,4}[\])]|[*^]\d{1,4})? ?[:：]|(\[[^\]]{1,60}\]))\s*`,
  'giuy',
);

/** The subject of a reply: one line, with one `Re:`. */
export function replySubject(subject: string | null): string {
  const rest = oneLine(subject ?? '').replace(PREFIX, (whole, tag?: string) => (tag ? whole : ''));
  return `Re: ${rest}`.trimEnd();
}

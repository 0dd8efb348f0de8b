/** A calendar invitation. Times are as other times are; an all-day event has dates, and ends on its last day. */
export interface InviteRecord {
  title: string | null;
  /** It has no offset if the invitation's time zone is not known. */
  start: string | null;
  end: string | null;
  kind: 'request' | 'update' | 'cancellation';
}

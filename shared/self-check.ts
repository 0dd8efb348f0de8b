/** One step of the self-check. It is made to be shared: no field ever holds an address, id, token or mail text. */
export interface CheckStep {
  /** Such as "List threads (bv)". */
  name: string;
  status: 'ok' | 'warning' | 'failed' | 'skipped';
  /** What was seen: a status, a count, or the position at which a reply was not understood. */
  detail: string;
  /** What the person can do about a warning or failure. */
  remedy?: string;
  /** The reply's types and positions, without its values. */
  shape?: string;
}

export interface CheckSection {
  /** Such as "Browser" or "Gmail account 1". */
  title: string;
  steps: CheckStep[];
}

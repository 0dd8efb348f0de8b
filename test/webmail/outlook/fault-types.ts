/** docs/stand-in.md says what each one does. */
export type OutlookFaultType =
  | 'busy'
  | 'unserialisable'
  | 'refuse-sync'
  | 'refuse-property'
  | 'no-last-flag'
  | 'mutable-delete-ids'
  | 'offset-times'
  | 'truncate-body';

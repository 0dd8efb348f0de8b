/** docs/stand-in.md says what each one does. */
export type GmailFaultType =
  | 'locked-out'
  | 'foreign-lock-out'
  | 'challenge'
  | 'background-page'
  | 'refuse-request'
  | 'search-layout'
  | 'ignore-page'
  | 'no-labels'
  | 'json-prefix'
  | 'binary-reply'
  | 'raw-marks-read'
  | 'shared-token'
  | 'ignored-save';

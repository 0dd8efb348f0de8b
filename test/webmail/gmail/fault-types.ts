/** docs/stand-in.md says what each one does. */
export type GmailFaultType =
  | 'locked-out'
  | 'challenge'
  | 'search-layout'
  | 'ignore-page'
  | 'no-labels'
  | 'json-prefix'
  | 'binary-reply'
  | 'raw-marks-read'
  | 'shared-token'
  | 'ignored-save';

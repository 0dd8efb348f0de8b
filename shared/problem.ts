export type ProblemKind =
  | 'signed_out'
  | 'no_tab'
  | 'offline'
  | 'throttled'
  | 'locked_out'
  | 'protocol'
  | 'budget'
  | 'disk_full'
  | 'damaged'
  | 'partial'
  | 'incomplete';

/** Why an account is not current. */
export interface Problem {
  kind: ProblemKind;
  message: string;
  remedy: string;
  /** False when it will pass by itself. */
  needsPerson: boolean;
  /** When sync tries again by itself. */
  retryAt: number | null;
}

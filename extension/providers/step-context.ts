import type { SourceContext } from './provider.ts';

/** What a backfill, a poll or a sweep is given. */
export interface StepContext extends SourceContext {
  /** The folders whose mail is withheld. Mail that may have been moved into one is looked for first. */
  hiddenFolderIds?: string[];
}

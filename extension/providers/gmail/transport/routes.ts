import type { Route } from '../../http.ts';
import { hasFault } from './failures.ts';

/** Chooses between the background and Gmail's tab for one kind of request, and remembers which worked. */
export class Routes {
  preferred: Route = 'background';

  /** Runs `attempt` on the preferred route, and on the other if it fails in a way that `mayDiffer` by route. */
  async run<Result>(
    attempt: (route: Route) => Promise<Result>,
    mayDiffer: (error: unknown) => boolean,
  ): Promise<Result> {
    const first = this.preferred;
    try {
      return await attempt(first);
    } catch (error) {
      if (!hasFault(error, 'no_tab') && !mayDiffer(error)) throw error;
      const other = first === 'tab' ? 'background' : 'tab';
      try {
        const result = await attempt(other);
        this.preferred = other;
        return result;
      } catch (otherError) {
        throw hasFault(otherError, 'no_tab') ? error : otherError;
      }
    }
  }
}

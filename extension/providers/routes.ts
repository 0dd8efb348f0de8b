import { hasFault } from './errors.ts';
import type { Route } from './http.ts';

type ErrorTest = (error: unknown) => boolean;

/** Chooses between the background and the webmail's tab for one kind of request, and remembers which worked. */
export class Routes {
  preferred: Route;

  constructor(private readonly usual: Route) {
    this.preferred = usual;
  }

  /**
   * Runs `attempt` on the preferred route, and on the other if it fails in a way that `mayDiffer` by route.
   * If both fail, the tab's error is thrown, since the background may be refused for its origin alone. With no tab
   * open the background's is thrown, unless it shows that the request `needsTab`.
   */
  async run<Result>(
    attempt: (route: Route) => Promise<Result>,
    mayDiffer: ErrorTest,
    needsTab: ErrorTest = () => false,
  ): Promise<Result> {
    const errors = new Map<Route, unknown>();
    const hasNoTab = (): boolean => hasFault(errors.get('tab'), 'no_tab');
    for (const route of [this.preferred, this.preferred === 'tab' ? 'background' : 'tab'] as const) {
      try {
        const result = await attempt(route);
        // A tab that is merely closed says nothing about which route the webmail accepts.
        if (errors.size > 0) this.preferred = hasNoTab() ? this.usual : route;
        return result;
      } catch (error) {
        if (!hasFault(error, 'no_tab') && !mayDiffer(error)) throw error;
        errors.set(route, error);
      }
    }
    throw errors.get(hasNoTab() && !needsTab(errors.get('background')) ? 'background' : 'tab');
  }
}

/** The ways in which a `/sync/` request can be made, best first. Each endpoint keeps the rung that worked for it. */
import { isWithin } from '../../../../shared/time-span.ts';
import { hasFault, ProviderError } from '../../errors.ts';
import { ReplyShapeError } from '../../reply-shape.ts';
import { UnknownPage } from './failures.ts';
import { FRAMES, WAYS, type Memory } from './memory.ts';
import type { Endpoint } from './requests.ts';

/** `page` is the tab, with the headers of the page's own requests in place of those that are built. */
export type Way = (typeof WAYS)[number];
export type ListFrame = (typeof FRAMES)[number];

export interface Rung {
  way: Way;
  /** Only `bv` has more than one. */
  frame: ListFrame;
}

/** How long a lower rung is kept before the better ones are tried again. */
const KEPT_MS = 3 * 3_600_000;

/** Gmail turned a request away without acting on it. `isPage` if it answered with a page that is not known. */
export class Refused extends ProviderError {
  constructor(
    endpoint: Endpoint,
    readonly status: number,
    way: Way,
    readonly isPage = false,
  ) {
    const seen = `${endpoint} request: refused (${status === 0 ? 'redirect' : isPage ? 'a page' : `HTTP ${status}`})`;
    const needsTab = status !== 400 && way === 'background';
    super(
      needsTab ? 'no_tab' : status === 401 && way !== 'page' ? 'signed_out' : 'protocol',
      needsTab ? `${seen}. Gmail may answer only through its own tab.` : `${seen} with a fresh token`,
    );
  }
}

/** The ways that are not worth a try after this failure. Null if no rung is. */
function closedBy(error: ProviderError, way: Way, endpoint: Endpoint): Way[] | null {
  if (error instanceof Refused) return error.status === 400 ? [] : [way];
  if (error instanceof ReplyShapeError)
    return endpoint === 'bv' ? WAYS.filter((other) => other !== way) : null;
  if (!hasFault(error, 'no_tab', 'network')) return null;
  return way === 'background' ? [way] : ['tab', 'page'];
}

/** The tab's failure says more than the background's, which may be refused for its origin alone. */
function verdictOn(failures: { way: Way; error: ProviderError }[]): ProviderError | undefined {
  const unread = failures.find(({ error }) => error instanceof ReplyShapeError);
  if (unread) return unread.error;
  const inTab = failures.findLast(
    ({ way, error }) => way !== 'background' && error.fault !== 'no_tab',
  )?.error;
  if (inTab instanceof Refused && inTab.isPage) return new UnknownPage();
  return inTab ?? failures.find(({ way }) => way === 'background')?.error ?? failures[0]?.error;
}

export class Ladder {
  constructor(
    private readonly memory: Memory,
    private readonly address: string,
  ) {}

  /**
   * Runs `attempt` on the kept rung, and then on the others until one works. `isProbe` marks a rung that is tried
   * only because it is better, so that its refusal says nothing about the session.
   */
  async climb<Result>(
    { endpoint, slot, now, mayProbe }: { endpoint: Endpoint; slot: number; now: number; mayProbe: boolean },
    attempt: (rung: Rung, isProbe: boolean) => Promise<Result>,
  ): Promise<Result> {
    const frames = endpoint === 'bv' ? FRAMES : [FRAMES[0]];
    const ways = WAYS.filter((way) => way !== 'page' || this.memory.pageHeaders(slot));
    const rungs = ways.flatMap((way) => frames.map((frame): Rung => ({ way, frame })));
    const known = this.memory.of(this.address);
    const kept = known[endpoint] ?? (known.bv && { ...known.bv, frame: FRAMES[0] });
    const keptAt = rungs.findIndex(({ way, frame }) => way === kept?.way && frame === kept.frame);
    const probes = kept && keptAt > 0 && mayProbe && !isWithin(kept.triedAt, KEPT_MS, now);
    if (probes) this.memory.note(this.address, { [endpoint]: { ...kept, triedAt: now } });
    const first = probes ? undefined : rungs[keptAt];

    const closed = new Set<Way>();
    const failures: { way: Way; error: ProviderError }[] = [];
    for (const rung of new Set(first ? [first, ...rungs] : rungs)) {
      if (closed.has(rung.way)) continue;
      try {
        const result = await attempt(rung, probes === true && rungs.indexOf(rung) < keptAt);
        const triedAt = kept && rung === first ? kept.triedAt : now;
        this.memory.note(this.address, { [endpoint]: { ...rung, triedAt } });
        return result;
      } catch (error) {
        if (!(error instanceof ProviderError)) throw error;
        const useless = closedBy(error, rung.way, endpoint);
        if (!useless) throw error;
        for (const way of useless) closed.add(way);
        failures.push({ way: rung.way, error });
      }
    }
    throw verdictOn(failures) ?? new ProviderError('protocol', `${endpoint} request: no way to send it`);
  }
}

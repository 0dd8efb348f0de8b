import type { ByteReader } from './bytes.ts';
import type { KeySet } from './key-set.ts';
import type { Pages } from './pages.ts';
import { slotsOf, type Lookup, type MatchCollector, type Slot } from './pattern.ts';
import { PhraseStarts } from './phrase.ts';
import { fieldOf, PageReader, PostingsReader, type Run } from './runs.ts';
import type { Segment } from './segment.ts';
import type { IndexShape } from './shape.ts';

/** The first and the last entry that a slot can stand for. */
function entryRange({ term, prefix, fields }: Slot): [low: string, high: string] {
  if (prefix) return [term, `${term}\uffff`];
  return [term + String.fromCharCode(Math.min(...fields)), term + String.fromCharCode(Math.max(...fields))];
}

/** The number of pages whose first entry passes a test that holds for a start of them. */
function pagesWhile({ firstEntries }: Segment, test: (entry: string) => boolean): number {
  let low = 0;
  for (let high = firstEntries.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (test(firstEntries[middle] ?? '')) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The pages that may hold the slot's postings for any of `wanted`. The directory alone tells. */
export function pagesFor(segment: Segment, slot: Slot, wanted: KeySet): number[] {
  const { firstEntries, firstKeys } = segment;
  const [low, high] = entryRange(slot);
  const end = pagesWhile(segment, (entry) => entry <= high);
  const numbers = [];
  for (let page = Math.max(0, pagesWhile(segment, (entry) => entry < low) - 1); page < end; page++) {
    const entry = firstEntries[page] ?? '';
    const isOfOneEntry = entry === firstEntries[page + 1];
    if (
      !isOfOneEntry ||
      (slot.fields.includes(fieldOf(entry)) && wanted.next(firstKeys[page] ?? 0, firstKeys[page + 1]) >= 0)
    )
      numbers.push(page);
  }
  return numbers;
}

/** One look-up in one segment. It skips the pages and the runs that hold no wanted key. */
export class SegmentSearch {
  constructor(
    private readonly segment: Segment,
    private readonly pages: Pages,
    private readonly shape: IndexShape,
    private readonly lookup: Lookup,
  ) {}

  async run(): Promise<void> {
    const { pattern, within, collector } = this.lookup;
    const wanted = within ? this.segment.live.copy().intersect(within) : this.segment.live;
    const [slot, ...others] = slotsOf(pattern);
    if (!slot || wanted.isEmpty) return;
    if (others.length > 0) return this.findPhrase([slot, ...others], wanted);
    await this.eachRuns(slot, wanted, async (runs) => {
      const positions = collector.addPosition ? await this.positions(runs) : [];
      runs.forEach((run, i) => collect(run, positions[i], wanted, collector));
    });
  }

  /** The rarest whole term says where the phrase may start, and each of the others rules starts out. */
  private async findPhrase(slots: Slot[], wanted: KeySet): Promise<void> {
    const { segment, shape } = this;
    const rarestFirst = slots
      .map((slot) => ({ slot, cost: slot.prefix ? Infinity : pagesFor(segment, slot, wanted).length }))
      .sort((a, b) => a.cost - b.cost || b.slot.term.length - a.slot.term.length);
    for (let first = wanted.next(0); first >= 0; first = wanted.next(first + shape.phraseKeys)) {
      const end = Math.min(first + shape.phraseKeys, wanted.end);
      const starts = new PhraseStarts(wanted.copy().clear(0, first).clear(end, Infinity), first, end);
      for (const { slot } of rarestFirst) {
        await this.eachRuns(slot, starts.keys, async (runs) => {
          const positions = await this.positions(runs);
          positions.forEach((reader, i) => runs[i] && starts.meet(runs[i], reader, slot.offset));
        });
        if (!starts.endTerm()) break;
      }
      starts.report(this.lookup.collector);
    }
  }

  private async positions(runs: Run[]): Promise<ByteReader[]> {
    const { slice } = this.lookup;
    const positions = await this.pages.positions(this.segment, runs);
    // One read can answer many look-ups at once.
    if (slice.isOver) await slice.giveWay();
    return positions;
  }

  /** Visits the slot's runs that reach any of `wanted`, a few pages at a time. */
  private async eachRuns(slot: Slot, wanted: KeySet, visit: (runs: Run[]) => unknown): Promise<void> {
    const { segment, shape } = this;
    const { slice } = this.lookup;
    const [low, high] = entryRange(slot);
    const numbers = pagesFor(segment, slot, wanted);
    for (let at = 0; at < numbers.length; at += shape.pagesAtOnce) {
      const pages = await this.pages.postings(segment, numbers.slice(at, at + shape.pagesAtOnce));
      if (slice.isOver) await slice.giveWay();
      const runs = [];
      for (const page of pages) {
        const reader = new PageReader(page);
        if (!reader.skipTo(slot.term)) continue;
        for (let run = reader.next(); run && run.entry <= high; run = reader.next()) {
          if (run.entry < low || !slot.fields.includes(fieldOf(run.entry))) continue;
          if (!run.entry.endsWith(slot.suffix, run.entry.length - 1)) continue;
          if (wanted.next(run.firstKey, run.lastKey + 1) >= 0) runs.push(run);
        }
      }
      if (runs.length > 0) await visit(runs);
    }
  }
}

function collect(
  run: Run,
  positions: ByteReader | undefined,
  wanted: KeySet,
  collector: MatchCollector,
): void {
  const [term, field] = [run.entry.slice(0, -1), fieldOf(run.entry)];
  for (const postings = new PostingsReader(run); postings.next();) {
    const { key, frequency } = postings;
    if (!wanted.has(key)) {
      positions?.skipNumbers(frequency);
      continue;
    }
    collector.add(key, field, frequency, term);
    for (let left = frequency, at = 0; positions && left > 0; left--)
      collector.addPosition?.(key, field, (at += positions.number()));
  }
}

import type { Segment } from './segment.ts';
import type { IndexShape } from './shape.ts';

/** `busy` keeps up with a sync, `idle` merges further for the sake of searches, and `purge` forgets hidden mail. */
export type MergeAim = 'busy' | 'idle' | 'purge';

interface Candidate {
  segment: Segment;
  liveShare: number;
  liveBytes: number;
}

/** The segments to rewrite as one; none when the index is in good shape. */
export function chooseMerge(segments: readonly Segment[], aim: MergeAim, shape: IndexShape): Segment[] {
  const rising = segments
    .map((segment) => {
      const liveShare = segment.live.size / segment.held.size;
      return { segment, liveShare, liveBytes: segment.bytes * liveShare };
    })
    .sort((a, b) => a.liveBytes - b.liveBytes);
  return choose(rising, aim, shape).map(({ segment }) => segment);
}

function choose(rising: Candidate[], aim: MergeAim, shape: IndexShape): Candidate[] {
  if (aim === 'purge')
    return fitting(
      rising.filter(({ segment }) => segment.purges > 0),
      shape,
    );
  const growing = rising.filter(({ liveBytes }) => liveBytes <= shape.mergeBytes / 2);
  const chosen = aim === 'idle' ? similarRun(fitting(growing, shape), shape) : fullTier(growing, shape);
  if (chosen.length > 1) return chosen;
  // During a sync a segment's documents are often all replaced in turn, and then it is dropped unmerged.
  return aim === 'idle' ? rising.filter(({ liveShare }) => liveShare < 0.8).slice(0, 1) : [];
}

/** As many of the first segments as one merge takes, and at least one. */
function fitting(rising: Candidate[], shape: IndexShape): Candidate[] {
  let bytes = 0;
  return rising.filter(
    ({ liveBytes }, i) => ((bytes += liveBytes) <= shape.mergeBytes && i < shape.mergeFactor) || i === 0,
  );
}

/** Tiers grow by the merge factor, so a document is rewritten only a few times. */
function fullTier(rising: Candidate[], shape: IndexShape): Candidate[] {
  const tierOf = ({ liveBytes }: Candidate): number =>
    Math.floor(Math.log(Math.max(1, liveBytes / shape.floorBytes)) / Math.log(shape.mergeFactor));
  for (const tier of new Set(rising.map(tierOf))) {
    const members = rising.filter((candidate) => tierOf(candidate) === tier);
    const chosen = fitting(members, shape);
    if (members.length >= shape.mergeFactor || chosen.length < members.length) return chosen;
  }
  return [];
}

/** The longest run whose largest is near the rest in size: a few new messages never rewrite a large segment. */
function similarRun(rising: Candidate[], shape: IndexShape): Candidate[] {
  let smaller = 0;
  let length = 0;
  for (const [i, { liveBytes }] of rising.entries()) {
    if (liveBytes <= Math.max(shape.floorBytes, smaller * shape.mergeFactor)) length = i + 1;
    smaller += liveBytes;
  }
  return rising.slice(0, length);
}

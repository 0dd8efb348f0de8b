import { z } from 'zod';

/** The fields of the first release's checkpoint that have since changed their name or form. */
const firstRelease = z.looseObject({
  poll: z.looseObject({ doubts: z.array(z.number()) }).nullable(),
  audit: z.looseObject({
    /** Such as `^all,40 ^i,-1`. */
    accepted: z.string(),
    differs: z.boolean(),
    mayDiffer: z.boolean(),
  }),
});

/** A stored checkpoint in today's form. */
export function upgraded(stored: unknown): unknown {
  const old = firstRelease.safeParse(stored).data;
  if (!old) return stored;
  const { poll, audit } = old;
  const gaps = [...audit.accepted.matchAll(/(\S+),(\S+)/g)].map(
    ([, label = '', gap]) => [label, Number(gap)] as const,
  );
  return {
    ...old,
    poll: poll && { ...poll, datesToCheck: poll.doubts },
    audit: {
      ...audit,
      acceptedGap: Object.fromEntries(gaps),
      mismatch: audit.differs ? 'certain' : audit.mayDiffer ? 'possible' : null,
    },
  };
}

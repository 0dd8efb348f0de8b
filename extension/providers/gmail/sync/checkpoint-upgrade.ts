import { z } from 'zod';

/** Raise it when listings come to be read in a new way. The cached mail is then listed again. */
export const EDITION = 1;

const anyEdition = z.looseObject({ edition: z.number().default(0), audit: z.looseObject({}) });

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
  // The store itself owes a sweep to the mail of the first release.
  if (!old) return inPresentEdition(stored);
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

function inPresentEdition(stored: unknown): unknown {
  const old = anyEdition.safeParse(stored).data;
  if (!old || old.edition === EDITION) return stored;
  return { ...old, edition: EDITION, audit: { ...old.audit, mismatch: 'bulk' } };
}

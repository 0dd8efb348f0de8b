import { KEYWORDS, type Keyword } from '../mail/model.ts';
import { Flag } from '../search/source.ts';

const BITS: Record<Keyword, number> = {
  $seen: Flag.seen,
  $flagged: Flag.flagged,
  $draft: Flag.draft,
  $answered: Flag.answered,
  $important: Flag.important,
};

export const keywordFlags = (keywords: readonly Keyword[]): number =>
  keywords.reduce((flags, keyword) => flags | BITS[keyword], 0);

export const keywordsIn = (flags: number): Keyword[] => KEYWORDS.filter((keyword) => flags & BITS[keyword]);

/** An index's words without their postings, in which a search can look for other forms and spellings of a word. */
import type { TermTable } from './term-table.ts';
import { isUnspaced } from './tokens.ts';

const WORD = /^[\p{L}\p{M}]{1,48}$/u;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** Whether a term belongs in a vocabulary. */
export const isWord = (term: string): boolean => WORD.test(term) && !isUnspaced(term);

/** Some of an index's words. */
export interface WordList {
  /** With a space on either side of each word. */
  text: string;
  has(word: string): boolean;
  startingWith(start: string): string[];
}

/** The words of a page, which are sorted. */
export function listOfPage(page: Uint8Array): WordList {
  const text = decoder.decode(page);
  const wordAt = (at: number): string => text.slice(at, text.indexOf(' ', at));
  const [first, last] = [wordAt(1), wordAt(text.lastIndexOf(' ', text.length - 2) + 1)];
  /** Where the first word begins that does not sort before `word`. */
  const placeOf = (word: string): number => {
    let low = 1;
    for (let high = text.length; low < high;) {
      const start = text.lastIndexOf(' ', ((low + high) >>> 1) - 1) + 1;
      const met = wordAt(start);
      if (met < word) low = start + met.length + 1;
      else high = start;
    }
    return low;
  };
  return {
    text,
    has: (word) => first <= word && word <= last && wordAt(placeOf(word)) === word,
    startingWith: (start) => {
      const end = `${start}\uffff`;
      return first < end && start <= last
        ? text.slice(placeOf(start), placeOf(end)).split(' ').slice(0, -1)
        : [];
    },
  };
}

export function listOfTable(table: TermTable): WordList {
  const words = table.terms.filter(isWord);
  return {
    text: ` ${words.join(' ')} `,
    has: (word) => table.find(word) !== undefined,
    startingWith: (start) => words.filter((word) => word.startsWith(start)),
  };
}

/** Lays the words among a segment's terms, given in order, out in pages. */
export class VocabularyWriter {
  private readonly pages: Uint8Array[] = [];
  private words: string[] = [];
  private length = 0;
  private last = '';

  constructor(private readonly pageLength: number) {}

  add(term: string): void {
    if (term === this.last) return;
    this.last = term;
    if (!isWord(term)) return;
    this.words.push(term);
    if ((this.length += term.length + 1) >= this.pageLength) this.endPage();
  }

  finish(): Uint8Array[] {
    if (this.words.length > 0) this.endPage();
    return this.pages;
  }

  private endPage(): void {
    this.pages.push(encoder.encode(` ${this.words.join(' ')} `));
    this.words = [];
    this.length = 0;
  }
}

/** It may also hold words of mail that has been removed. */
export class Vocabulary {
  constructor(private readonly lists: WordList[]) {}

  has(word: string): boolean {
    return this.lists.some((list) => list.has(word));
  }

  startingWith(start: string): Set<string> {
    return new Set(this.lists.flatMap((list) => list.startingWith(start)));
  }

  endingWith(end: string): Set<string> {
    return this.containing(`${end} `);
  }

  containing(part: string): Set<string> {
    const words = new Set<string>();
    for (const { text } of this.lists) {
      for (let at = text.indexOf(part); at >= 0;) {
        const end = text.indexOf(' ', at);
        words.add(text.slice(text.lastIndexOf(' ', at) + 1, end));
        at = text.indexOf(part, end);
      }
    }
    return words;
  }
}

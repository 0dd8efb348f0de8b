import { hash32 } from './hash.ts';
import type { Address, Attachment, Mail } from './types.ts';

/** A word of five letters or more that is no tag, entity, attribute or part of a path. */
const WORD = /(?<![<&;/\w])[a-z]{5,}(?![\w=:])/gi;
const RENAMED_PEOPLE = 1 / 3;

/** A text, cut after each word that a copy may rename. */
interface Template {
  pieces: { text: string; hash: number; share: number }[];
  rest: string;
}

/** A number from 0 to 1 that depends on nothing but the hash and the round. */
function chance(hash: number, round: number): number {
  const mixed = Math.imul(hash ^ Math.imul(round, 0x9e3779b1), 0x85ebca6b);
  return (Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 0) / 2 ** 32;
}

/** What a round adds to the words and the people that it renames. Round 0 renames nothing. */
export const suffixOf = (round: number): string =>
  round === 0 ? '' : `q${round.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'.charAt(Number(digit)))}`;

/** Varies the wording of copies. Each text is searched once, so that a further copy costs only a join. */
export class Wording {
  readonly #shareOf: (word: string) => number;
  readonly #templates = new Map<string, Template>();
  readonly #suffixes: string[] = [];

  /** `shareOf` gives the share of the rounds that rename a word, which it gets in lower case. */
  constructor(shareOf: (word: string) => number) {
    this.#shareOf = shareOf;
  }

  text(original: string, round: number): string {
    const { pieces, rest } = this.#templates.get(original) ?? this.#cut(original);
    let result = '';
    for (const { text, hash, share } of pieces)
      result += chance(hash, round) < share ? text + this.#suffix(round) : text;
    return result + rest;
  }

  person(original: Address, round: number): Address {
    const { name, address } = original;
    if (chance(hash32(address), round) >= RENAMED_PEOPLE) return original;
    return { name: name && name + this.#suffix(round), address: this.#suffix(round) + address };
  }

  #suffix(round: number): string {
    return (this.#suffixes[round] ??= suffixOf(round));
  }

  #cut(original: string): Template {
    const pieces: Template['pieces'] = [];
    let start = 0;
    for (const match of original.matchAll(WORD)) {
      const word = match[0].toLowerCase();
      const share = this.#shareOf(word);
      if (share === 0) continue;
      const end = match.index + word.length;
      pieces.push({ text: original.slice(start, end), hash: hash32(word), share });
      start = end;
    }
    const template = { pieces, rest: original.slice(start) };
    this.#templates.set(original, template);
    return template;
  }
}

/**
 * A mail that holds no text of its own, but makes it from an original when asked. The copies of one round refer to
 * each other as their originals do, so they form the same threads.
 */
export class MailCopy implements Mail {
  readonly original: Mail;
  readonly date: number;
  readonly messageId: string | undefined;
  readonly #round: number;
  readonly #wording: Wording;

  constructor(original: Mail, round: number, date: number, wording: Wording) {
    this.original = original;
    this.date = date;
    this.#round = round;
    this.#wording = wording;
    this.messageId = original.messageId && this.#id(original.messageId);
  }

  get from(): Address | undefined {
    return this.original.from && this.#wording.person(this.original.from, this.#round);
  }

  get to(): Address[] {
    return this.#people(this.original.to);
  }

  get cc(): Address[] {
    return this.#people(this.original.cc);
  }

  get bcc(): Address[] {
    return this.original.bcc;
  }

  get replyTo(): Address[] {
    return this.original.replyTo;
  }

  get subject(): string {
    return this.reword(this.original.subject);
  }

  get inReplyTo(): string | undefined {
    return this.original.inReplyTo && this.#id(this.original.inReplyTo);
  }

  get references(): string[] {
    return this.original.references.map((id) => this.#id(id));
  }

  get listId(): string | undefined {
    return this.original.listId;
  }

  get headers(): Record<string, string> | undefined {
    return this.original.headers;
  }

  get text(): string | undefined {
    return this.original.text && this.reword(this.original.text);
  }

  get html(): string | undefined {
    return this.original.html && this.reword(this.original.html);
  }

  get attachments(): Attachment[] {
    return this.original.attachments;
  }

  /** This copy's form of a text that was made from the original. */
  reword(text: string): string {
    return this.#wording.text(text, this.#round);
  }

  #people(list: Address[]): Address[] {
    return list.map((who) => this.#wording.person(who, this.#round));
  }

  #id(original: string): string {
    return `<${this.#round}.${original.slice(1)}`;
  }
}

/** The mails, with only one copy of each original. */
export function withoutRepeats<Item extends Mail>(mails: readonly Item[]): Iterable<Item> {
  const byOriginal = new Map<Mail, Item>();
  for (const mail of mails) byOriginal.set(mail instanceof MailCopy ? mail.original : mail, mail);
  return byOriginal.values();
}

import { addressTerm, domainTerm, Field } from '../../text-index/documents.ts';
import type { Pattern } from '../../text-index/pattern.ts';
import { isUnspaced, MAX_TERM_LENGTH, termsOf } from '../../text-index/tokens.ts';
import {
  ROLES,
  ValueError,
  type Filter,
  type Query,
  type Role,
  type TextFilter,
  type Value,
} from './query.ts';

/** Where a word is looked for that has no operator. */
export const WORD_FIELDS = Object.values(Field).filter((field) => field !== Field.list);

const ROLE_FIELDS: Record<Role, [name: Field, address: Field]> = {
  from: [Field.fromName, Field.fromAddress],
  to: [Field.toName, Field.toAddress],
  cc: [Field.ccName, Field.ccAddress],
  bcc: [Field.bccName, Field.bccAddress],
  reply_to: [Field.replyToName, Field.replyToAddress],
};

/** Null when the value has nothing that is indexed. */
function patternOf({ text, prefix }: Value, fields: readonly Field[]): Pattern | null {
  const terms = termsOf(text);
  const last = terms.at(-1);
  if (last === undefined) return null;
  if (isUnspaced(last)) {
    // The mail's run of characters may go on where the query's ends.
    const previous = terms.at(-2) ?? '';
    const paired = isUnspaced(previous) && [...previous].length === 2;
    return { terms: paired ? terms.slice(0, -1) : terms, prefix: !paired, fields };
  }
  if (prefix && last.length > MAX_TERM_LENGTH) {
    throw new ValueError(`A prefix can have at most ${MAX_TERM_LENGTH} characters.`, 'Shorten it.');
  }
  return { terms, prefix, fields };
}

/** Null for bare punctuation. */
export function wordsFilter(value: Value): TextFilter | null {
  const pattern = patternOf(value, WORD_FIELDS);
  return pattern && { kind: 'text', scope: 'words', value, patterns: [pattern] };
}

export function requiredPattern(value: Value, fields: readonly Field[]): Pattern {
  const pattern = patternOf(value, fields);
  if (pattern) return pattern;
  throw new ValueError(`"${value.text}" has no letter or digit to look for.`, 'Punctuation is not indexed.');
}

export function addressPattern(role: Role, address: string): Pattern {
  return { terms: [addressTerm(address)], prefix: false, fields: [ROLE_FIELDS[role][1]] };
}

/** Any of an address's plus-addresses, such as me+shop@example.com. */
export function plusAddressPattern(role: Role, address: string): Pattern {
  const suffix = domainTerm(address.slice(address.lastIndexOf('@') + 1));
  return { ...addressPattern(role, address.replace(/[+@].*/s, '+')), prefix: true, suffix };
}

/** By the list's id, or any run of its words. A list's address is also looked for among the recipients. */
export function listFilter(value: Value): TextFilter {
  const text = /<([^<>]+)>\s*$/.exec(value.text)?.[1] ?? value.text.trim();
  const addressed = /^\S+@\S+$/.test(text) ? [addressPattern('to', text), addressPattern('cc', text)] : [];
  const patterns = [requiredPattern({ ...value, text }, [Field.list]), ...addressed];
  return { kind: 'text', scope: 'list', value, patterns };
}

export function withFilter(value: Value): Query {
  const children = ROLES.map((role) => personFilter(role, value));
  const patterns = children.flatMap((filter) => (filter.kind === 'text' ? filter.patterns : []));
  return patterns.length > 0 ? { kind: 'text', scope: 'with', value, patterns } : { kind: 'or', children };
}

/** A whole address matches only itself, and a domain only itself and its subdomains. */
export function personFilter(role: Role, value: Value): Filter {
  const [nameField, addressField] = ROLE_FIELDS[role];
  const given = value.text.trim();
  const text = /<([^<>]+@[^<>]+)>$/.exec(given)?.[1] ?? given;
  const filter = (...patterns: Pattern[]): Filter => ({ kind: 'text', scope: role, value, patterns });
  if (!value.prefix) {
    if (text.toLowerCase() === 'me') return { kind: 'me', role };
    const [, mailbox, domain] = /^(?:(\S*)@)?([^\s@.]+(?:\.[^\s@.]+)+)$/.exec(text) ?? [];
    if (domain !== undefined) {
      if (mailbox && mailbox !== '*') return filter(addressPattern(role, text));
      const inDomain = { terms: [domainTerm(domain)], prefix: false, fields: [addressField] };
      // Without an @ it can as well be a name, or the ada.byron of an address.
      return mailbox === undefined ? filter(inDomain, requiredPattern(value, [nameField])) : filter(inDomain);
    }
  }
  return filter(requiredPattern({ ...value, text }, [nameField, addressField]));
}

import { SPACED_DATE } from './dates.ts';
import { operatorNamed, OPERATORS, type Operator } from './operators.ts';
import { readAt, ValueError, type Query, type QueryContext, type Value } from './query.ts';
import { wordsFilter } from './text-filters.ts';

const MAX_NESTING = 32;

const SPACE = /\s*/y;
const OR = /(?:OR|\|\|?)(?=[\s("“]|$)/y;
const AND = /AND(?=[\s("“]|$)/y;
/** `--force` is a word. */
const NOT = /-(?=[^\s)-])|NOT(?=\s+[^\s)]|[("“])/y;
const NAME = /[a-z][a-z0-9_]*:/iy;
const WORD = /[^\s()"“”„]+/y;
const WORD_IN_BRACES = /[^\s()"“”„}]+/y;
const QUOTED = /["“”„][^"“”„]*["“”„]\*?/y;
const UNSUPPORTED = /AROUND(?=\s+\d)/y;
/** Text that only looks like an operator, and needs no warning. */
const PLAIN_NAME = /^(?:(?:re|fwd?|aw|mailto|tel):|\w+:(?:$|[/\\:]))/i;
const QUOTE_HINT = 'If it is text, put it in quotes.';

/** As in Gmail, OR binds more tightly than a space: `a b OR c` is `a (b OR c)`. `{b c}` is `b OR c` too. */
class Parser {
  private at = 0;
  /** Where the piece that is being read began, for an error. */
  private start = 0;
  /** Outside braces, a } is punctuation. */
  private openBraces = 0;

  constructor(
    private readonly text: string,
    private readonly context: QueryContext,
  ) {}

  place(): string {
    return `query, at character ${[...this.text.slice(0, this.start)].length + 1}`;
  }

  whole(): Query {
    const query = this.sequence(undefined, 0);
    if (this.at < this.text.length) throw this.fault(this.at, 'This ) closes nothing.', QUOTE_HINT);
    if (query) return query;
    throw this.fault(0, 'There is no letter or digit to look for.', 'Punctuation is not indexed.');
  }

  /** Null stands for bare punctuation, which is passed over. `operator` is that of `from:(a OR b)`. */
  private sequence(operator: Operator | undefined, depth: number, kind: 'and' | 'or' = 'and'): Query | null {
    const children: (Query | null)[] = [];
    while (!this.atEnd()) {
      if (children.length > 0) this.joiner(AND);
      const options = [this.unary(operator, depth)];
      while (this.joiner(OR)) options.push(this.unary(operator, depth));
      children.push(joined('or', options));
    }
    return joined(kind, children);
  }

  private joiner(word: RegExp): boolean {
    this.take(SPACE);
    const start = this.at;
    const found = this.take(word);
    if (found && this.atEnd()) throw this.fault(start, `${found} needs something after it.`, QUOTE_HINT);
    return found !== undefined;
  }

  private unary(operator: Operator | undefined, depth: number): Query | null {
    this.take(SPACE);
    const start = (this.start = this.at);
    if (depth > MAX_NESTING) {
      throw new ValueError(`The query is nested more than ${MAX_NESTING} deep.`, 'Use fewer parentheses.');
    }
    const joiner = this.take(OR) ?? this.take(AND);
    if (joiner) throw new ValueError(`${joiner} needs something before it.`, QUOTE_HINT);
    const unsupported = this.take(UNSUPPORTED);
    if (unsupported) {
      throw new ValueError(`Gmail's ${unsupported} is not supported.`, `Use OR or a phrase. ${QUOTE_HINT}`);
    }
    if (this.take(NOT)) {
      const child = this.unary(operator, depth + 1);
      return child && { kind: 'not', child };
    }
    if (this.atGroup()) return this.group(operator, depth);
    // Within subject:(…) and the like, a word with a colon is a word.
    const name = operator ? undefined : this.take(NAME);
    const named = name === undefined ? undefined : operatorNamed(name.slice(0, -1).toLowerCase());
    if (named) {
      if (this.atEnd()) throw new ValueError(`${name} needs a value.`, QUOTE_HINT);
      return this.atGroup() ? this.group(named, depth) : this.operand(named);
    }
    this.at = start;
    return operator ? this.operand(operator) : this.words(name);
  }

  private group(operator: Operator | undefined, depth: number): Query | null {
    const start = this.at++;
    const isBraces = this.text[start] === '{';
    if (isBraces) this.openBraces++;
    const query = this.sequence(operator, depth + 1, isBraces ? 'or' : 'and');
    if (isBraces) this.openBraces--;
    if (this.text[this.at++] !== (isBraces ? '}' : ')'))
      throw this.fault(start, `This ${this.text[start]} is never closed.`, QUOTE_HINT);
    if (!query && operator) throw this.fault(start, 'These parentheses are empty.', 'Put a value in them.');
    return query;
  }

  private operand(operator: Operator): Query {
    const date = operator === OPERATORS.after || operator === OPERATORS.before ? this.take(SPACED_DATE) : '';
    const value = date ? { text: date, prefix: false } : this.value();
    if (value.text.trim() === '') throw new ValueError('The value is empty.', 'Give one, or leave this out.');
    return operator(value, this.context);
  }

  private words(name: string | undefined): Query | null {
    const { warnings } = this.context;
    const value = this.value();
    if (value.text === '' && value.prefix) return { kind: 'and', children: [] };
    if (name !== undefined && !PLAIN_NAME.test(value.text)) {
      warnings.add(`${name} is not an operator, so "${value.text}" was looked for as text.`);
    }
    const filter = wordsFilter(value);
    if (!filter) warnings.add(`"${value.text}" was passed over: punctuation is not indexed.`);
    return filter;
  }

  private value(): Value {
    const start = this.at;
    const quoted = this.take(QUOTED);
    const given = quoted?.replace(/["“”„]/g, '') ?? this.take(this.openBraces > 0 ? WORD_IN_BRACES : WORD);
    if (given === undefined)
      throw this.fault(start, 'This quotation mark is never closed.', 'Close or remove it.');
    const text = given.replace(/\*+$/, '');
    if (/\*[\p{L}\p{N}]/u.test(text)) {
      this.context.warnings.add(
        `The * in "${given}" was read as a space: it works only at the end of a word.`,
      );
    }
    return { text, prefix: text !== given };
  }

  private atEnd(): boolean {
    this.take(SPACE);
    const next = this.text[this.at];
    return next === undefined || next === ')' || (next === '}' && this.openBraces > 0);
  }

  private atGroup(): boolean {
    return this.text[this.at] === '(' || this.text[this.at] === '{';
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }

  private fault(start: number, message: string, hint: string): ValueError {
    this.start = start;
    return new ValueError(message, hint);
  }
}

function joined(kind: 'and' | 'or', given: (Query | null)[]): Query | null {
  const children = given.filter((child) => child !== null);
  return children.length > 1 ? { kind, children } : (children[0] ?? null);
}

/** Throws `invalid_input`, with the place of the fault. */
export function parseQuery(text: string, context: QueryContext): Query {
  const parser = new Parser(text, context);
  return readAt(
    () => parser.place(),
    () => parser.whole(),
  );
}

import type { DateIndex } from '../model/date-index.ts';
import { hasRole } from '../model/folders.ts';
import type { Mailbox } from '../model/mailbox.ts';
import { formatAddress, wordsOf } from '../model/text.ts';
import type { Address, Message } from '../model/types.ts';
import { labelId, labelsOf } from './labels.ts';

interface Term {
  test(message: Message): boolean;
  /** What a term that must hold tells about where to look. */
  index?: Pick<DateIndex, 'all'>;
  after?: number;
  before?: number;
  /** Spam and Trash are searched only when a term asks for them. */
  withBins?: boolean;
}

export type Query = Required<Term>;

const TOKEN = /-?[({]|[)}]|-?(?:[\w]+:)?"[^"]*"|[^\s(){}]+/g;
const FLAGS: Record<string, string> = { unread: '^u', read: '^o', starred: '^t', important: '^io_im' };

const has = (text: string, part: string): boolean => text.toLowerCase().includes(part);
const people = (list: (Address | undefined)[]): string =>
  list.map((who) => (who ? formatAddress(who) : '')).join();
/** Only numbers of nine digits or more are known to be taken for seconds. */
const timeOf = (value: string): number =>
  /^\d{9,}$/.test(value) ? Number(value) * 1000 : Date.parse(`${value.replaceAll('-', '/')} UTC`);

function labelTerm(mailbox: Mailbox, value: string): Term {
  if (value === 'anywhere') return { test: () => true, withBins: true };
  if (value === 'all') return { test: () => true };
  const folder =
    mailbox.folders.find(value) ??
    mailbox.folders.all.find(
      (each) => labelId(each) === value || each.name.toLowerCase().replace(/[ /]/g, '-') === value,
    );
  if (!folder || folder.role === 'archive') {
    const id = folder ? labelId(folder) : (FLAGS[value] ?? value);
    return { test: (message) => labelsOf(message).includes(id) };
  }
  return {
    test: ({ folders }) => folders.includes(folder),
    index: mailbox.labelled(folder),
    withBins: folder.role === 'spam' || folder.role === 'trash',
  };
}

function operatorTerm(mailbox: Mailbox, operator: string, value: string): Term | undefined {
  switch (operator) {
    case 'in':
    case 'is':
    case 'label':
      return labelTerm(mailbox, value);
    case 'category':
      return labelTerm(mailbox, `category ${value === 'primary' ? 'personal' : value}`);
    case 'after': {
      const after = timeOf(value);
      return { test: ({ date }) => date >= after, after };
    }
    case 'before': {
      const before = timeOf(value);
      return { test: ({ date }) => date < before, before };
    }
    case 'threadid': {
      const thread =
        /^\d+$/.test(value) && mailbox.threads.find(BigInt(value).toString(16).padStart(16, '0'));
      return { test: (message) => message.thread === thread, index: { all: thread ? thread.messages : [] } };
    }
    case 'rfc822msgid':
      return { test: ({ messageId }) => [value, `<${value}>`].includes(messageId?.toLowerCase() ?? '') };
    case 'from':
      return { test: ({ from }) => has(people([from]), value === 'me' ? mailbox.address : value) };
    case 'to':
      return {
        test: ({ to, cc, bcc }) =>
          has(people([...to, ...cc, ...bcc]), value === 'me' ? mailbox.address : value),
      };
    case 'subject':
      return { test: ({ subject }) => has(subject, value) };
    case 'has':
      return {
        test: ({ attachments }) => value === 'attachment' && attachments.some(({ inline }) => !inline),
      };
    default:
      return undefined;
  }
}

function wordTerm(mailbox: Mailbox, token: string): Term {
  const text = token.toLowerCase().replaceAll('"', '');
  const [, operator = '', value = ''] = /^(\w+):(.+)$/.exec(text) ?? [];
  return (
    operatorTerm(mailbox, operator, value) ?? {
      test: (message) =>
        has(`${message.subject} ${people([message.from, ...message.to])} ${wordsOf(message)}`, text),
    }
  );
}

const anyOf = (terms: Term[]): Term => ({
  test: (message) => terms.some((term) => term.test(message)),
  withBins: terms.some(({ withBins }) => withBins),
});

const allOf = (terms: Term[]): Term => ({
  ...anyOf(terms),
  test: (message) => terms.every((term) => term.test(message)),
  index: terms.find(({ index }) => index)?.index,
  after: Math.max(...terms.map(({ after }) => after ?? 0)),
  before: Math.min(...terms.map(({ before }) => before ?? Infinity)),
});

/** Takes terms off `tokens` up to the next closing bracket. */
function parseTerms(mailbox: Mailbox, tokens: string[]): Term[] {
  const terms: Term[] = [];
  let either: Term | undefined;
  for (let token = tokens.shift(); token && !')}'.includes(token); token = tokens.shift()) {
    if (token === 'OR') either = terms.pop();
    if (token === 'OR' || token === 'AND') continue;
    const bare = token.replace(/^-(?=.)/, '');
    const group = bare === '(' ? allOf : bare === '{' ? anyOf : undefined;
    const positive = group ? group(parseTerms(mailbox, tokens)) : wordTerm(mailbox, bare);
    const term = bare === token ? positive : { test: (message: Message) => !positive.test(message) };
    terms.push(either ? anyOf([either, term]) : term);
    either = undefined;
  }
  return terms;
}

/** Search-box syntax. As in Gmail, an operator that it does not know is searched for as text. */
export function parseQuery(mailbox: Mailbox, text: string): Query {
  const whole = allOf(parseTerms(mailbox, text.match(TOKEN) ?? []));
  const { index = mailbox.everything, after = 0, before = Infinity, withBins = false } = whole;
  const test = (message: Message): boolean =>
    (withBins || !(hasRole(message, 'trash') || hasRole(message, 'spam'))) && whole.test(message);
  return { test, index, after, before, withBins };
}

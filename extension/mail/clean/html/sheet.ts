import type { HtmlAttributes } from './elements.ts';
import { Hiding, parseStyle, type Style, withoutComments } from './style.ts';

const WAYS = Object.values(Hiding);

/** For each way of hiding, the rank of the strongest rule: positive if it hides, negative if it shows. */
type Verdicts = number[];

const IMPORTANT = 2 ** 50;
const INLINE = 2 ** 49;
/** Leaves room below for a rule's place in the sheet. */
const SPECIFICITY = 2 ** 26;

/** Gmail and Outlook confine a mail's rules to the element that holds the mail. */
const SCOPE = /^(?:(?:html|body|(?:div)?\.(?:msg-?\d+|m_-?\d+|rps_\w+))\s+){1,3}/;
const SIMPLE_SELECTOR = /^(?:[a-z][a-z\d]*)?(?:[.#][\w-]+)?$/i;
const EVERY_SCREEN = /^(?:only )?(?:screen|all|)$/;
const LONGEST_SELECTOR = 500;

type MediaReach = 'always' | 'sometimes' | 'never';

function mediaReach(query: string): MediaReach {
  const media = query.trim().toLowerCase();
  return EVERY_SCREEN.test(media) ? 'always' : media === 'print' ? 'never' : 'sometimes';
}

const keyOf = (simple: string): string => simple.replace(/^\w+/, (tag) => tag.toLowerCase());

/** A key that every element which the selector matches has. */
function looseKey(selector: string): string {
  const plain = selector.replace(/\[(class|id)[~*^$]?=["']?([\w-]+)["']?\]/g, (_, kind, name: string) =>
    kind === 'id' ? `#${name}` : `.${name}`,
  );
  const subject = plain.split(/[\s>+~]/).at(-1) ?? '';
  return /[.#][\w-]+/.exec(subject)?.[0] ?? /^\w+/.exec(subject)?.[0].toLowerCase() ?? '*';
}

const specificity = (selector: string): number =>
  (selector.match(/#/g)?.length ?? 0) * 10_000 +
  (selector.match(/[.[:]/g)?.length ?? 0) * 100 +
  (selector.match(/(?:^|[\s>+~])[a-z]/gi)?.length ?? 0);

/**
 * The rules of a mail's style sheets that hide or show text. So that visible text is never lost, a rule hides
 * only where it surely applies, and shows wherever it might: on some screen, or under some ancestor.
 */
export class Sheet {
  private readonly rules = new Map<string, Verdicts>();
  /** Grows with each rule that was taken in. */
  size = 0;
  /** The ways in which some rule hides. */
  private hides = 0;

  add(source: string, media = ''): void {
    const css = withoutComments(source).replace(/<!--|-->/g, '');
    const reaches = [mediaReach(media)];
    const punctuation = /[{};]/g;
    let start = 0;
    for (let match; (match = punctuation.exec(css)); start = punctuation.lastIndex) {
      if (match[0] === '}' && reaches.length > 1) reaches.pop();
      if (match[0] !== '{') continue;
      const prelude = css.slice(start, match.index).trim();
      const reach = reaches.at(-1) ?? 'always';
      if (prelude.startsWith('@')) {
        const inner = /^@media/i.test(prelude) ? mediaReach(prelude.slice('@media'.length)) : 'sometimes';
        reaches.push(reach === 'never' || inner === 'always' ? reach : inner);
        continue;
      }
      const end = css.indexOf('}', match.index);
      if (end < 0) return;
      if (reach !== 'never') this.addRule(prelude, parseStyle(css.slice(match.index + 1, end)), reach);
      punctuation.lastIndex = end + 1;
    }
  }

  /** An element's own style with the sheet's rules weighed in.   */
  apply(name: string, attributes: HtmlAttributes, own: Style, mayBeHidden: boolean): Style {
    if (this.size === 0 || (!mayBeHidden && (this.hides | own.hides) === 0)) return own;
    const keys = ['*', name];
    for (const word of attributes.class?.split(/\s+/) ?? []) keys.push(`.${word}`, `${name}.${word}`);
    if (attributes.id) keys.push(`#${attributes.id}`, `${name}#${attributes.id}`);
    const matches = keys.map((key) => this.rules.get(key)).filter((verdicts) => verdicts !== undefined);
    if (matches.length === 0) return own;

    const style = { ...own, hides: 0, shows: 0 };
    WAYS.forEach((way, index) => {
      let strongest = verdict(own, way, INLINE);
      for (const verdicts of matches) strongest = stronger(strongest, verdicts[index]);
      if (strongest > 0) style.hides |= way;
      if (strongest < 0) style.shows |= way;
    });
    return style;
  }

  private addRule(selectors: string, style: Style, reach: MediaReach): void {
    if ((style.hides | style.shows) === 0) return;
    for (const written of selectors.split(',')) {
      if (written.length > LONGEST_SELECTOR || /::|:(?:before|after)/.test(written)) continue;
      const selector = written.trim().replace(SCOPE, '');
      const isSimple = SIMPLE_SELECTOR.test(selector);
      const sure = isSimple && reach === 'always' ? style : { ...style, hides: 0 };
      if ((sure.hides | sure.shows) === 0) continue;
      const key = isSimple ? keyOf(selector) : looseKey(selector);
      const rank = specificity(selector) * SPECIFICITY + ++this.size;
      const earlier = this.rules.get(key);
      this.rules.set(
        key,
        WAYS.map((way, index) => stronger(verdict(sure, way, rank), earlier?.[index])),
      );
      this.hides |= sure.hides;
    }
  }
}

function verdict(style: Style, way: number, rank: number): number {
  const sign = style.hides & way ? 1 : style.shows & way ? -1 : 0;
  return sign * (style.important & way ? IMPORTANT + rank : rank);
}

const stronger = (one: number, other = 0): number => (Math.abs(other) > Math.abs(one) ? other : one);

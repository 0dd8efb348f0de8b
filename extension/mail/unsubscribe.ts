/** The ways to leave a list. They are the sender's word, and are only ever shown. */
import type { BodyPart } from './model.ts';

const MOST_TARGETS = 3;
/** Of all the targets together. One that is cut short would be useless, so a longer one is left out. */
const MOST_CHARS = 1500;
/** Only so much of the end of a body is read. */
const TAIL_CHARS = 200_000;
/** How far from a link its words are read. */
const REACH = 100;

const CUE =
  /unsubscrib|\bopt[- ]?out\b|abmelden|abbestellen|austragen|d[ée]sabonn|d[ée]sinscri|darse de baja|darte de baja|cancelar (?:la |tu |su )?suscripci|descadastr|disiscriv|annulla l.iscrizione|afmelden|uitschrijven|отписаться|配信停止|配信解除|退订|退訂|取消订阅|수신 ?거부/gi;
const CUE_IN_TARGET = /unsubscribe|\bopt[-_]?out\b/i;
/** As in "click here <…> to unsubscribe". */
const CUE_AFTER = /^>?\s{0,3}to (?:unsubscribe|opt[- ]?out)\b(?![^\n.|]{0,60}(?:<|:\/\/|@))/;
/** Between a cue and a link, these show that the link is about something else. */
const OTHER_TOPIC = /[|•·]|\.\s|\[redacted|privacy|terms|contact|help|\bsubscribe|\n(?!.*\bhere\b).*\w <$/i;
const FOR_JOINING = /(?<!un-?)subscribe(?:@|\.\w+$|\/?$)/i;
const TARGET =
  /(?:https?:\/\/|mailto:)[^\s<>"]*[^\s<>".,;:!?)\]]|(?<![\w.+=-])[\w.+=-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}/gi;

function normalized(target: string): string[] {
  try {
    const { protocol, href } = new URL(target);
    return ['https:', 'http:', 'mailto:'].includes(protocol) ? [href] : [];
  } catch {
    return [];
  }
}

/** The first few web and mail addresses among them, each once. */
export function unsubscribeTargets(candidates: string[]): string[] {
  const targets: string[] = [];
  for (const target of new Set(candidates.flatMap(normalized))) {
    if (targets.length < MOST_TARGETS && [...targets, target].join('').length <= MOST_CHARS)
      targets.push(target);
  }
  return targets;
}

function leadsToLink(before: string): boolean {
  const cue = [...before.matchAll(CUE)].at(-1);
  return cue !== undefined && !OTHER_TOPIC.test(before.slice(cue.index));
}

/**
 * The links that a body offers for leaving. Those in quoted mail were offered to someone else. A bare mail address
 * counts only in bulk mail, since people also write of opting out of other things.
 */
export function unsubscribeLinksIn(parts: BodyPart[], isBulk: boolean): string[] {
  const own = parts.flatMap(({ kind, text }) => (kind === 'quote' ? [] : text.slice(-TAIL_CHARS)));
  const text = own.join('').slice(-TAIL_CHARS).replace(/^>.*$/gm, '');
  const found: string[] = [];
  let end = 0;
  for (const { 0: target, index } of text.matchAll(TARGET)) {
    const before = text.slice(Math.max(end, index - REACH), index);
    end = index + target.length;
    if (FOR_JOINING.test(target) || !(isBulk || target.includes(':') || CUE_IN_TARGET.test(target))) continue;
    if (CUE_IN_TARGET.test(target) || leadsToLink(before) || CUE_AFTER.test(text.slice(end, end + REACH)))
      found.push(target.includes(':') ? target : `mailto:${target}`);
  }
  return unsubscribeTargets(found);
}

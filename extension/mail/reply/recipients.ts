import { oneLine } from '../address.ts';
import type { Address, Headers } from '../model.ts';

export interface Recipients {
  from: Address;
  to: Address[];
  cc: Address[];
  warnings: string[];
}

/** One address and nothing else: no second recipient, header or directory path can hide in it. */
const DELIVERABLE = /^[^\s\p{Cc}<>()[\],;:"\\@]+@[^\s\p{Cc}<>()[\],;:"\\@]+$/u;
const NO_REPLY = /^(?:no|do[-_.]?not)[-_.]?reply\b/i;

/** Equal for spellings that reach one mailbox: letter case, `+tags`, and Gmail's dots. */
function mailboxOf(email: string): string {
  const [local = '', domain = ''] = email.trim().toLowerCase().split('@');
  const user = local.split('+')[0] ?? '';
  return /^g(?:oogle)?mail\.com$/.test(domain)
    ? `${user.replaceAll('.', '')}@gmail.com`
    : `${user}@${domain}`;
}

const emailsOf = (addresses: Address[]): string => addresses.map(({ email }) => oneLine(email)).join(', ');

/** Who a reply is from and goes to. */
export function chooseRecipients(
  headers: Headers,
  account: string,
  ownAddresses: string[],
  replyAll: boolean,
): Recipients {
  const own = new Set([account, ...ownAddresses].map(mailboxOf));
  const isOwn = ({ email }: Address): boolean => own.has(mailboxOf(email));
  const others = (addresses: Address[] | null): Address[] => (addresses ?? []).filter((one) => !isOwn(one));

  const sender = headers.from ? [headers.from] : [];
  const isOwnMail = sender.some(isOwn);
  const choices = isOwnMail
    ? [headers.to, headers.replyTo, headers.cc].map(others)
    : [headers.replyTo, sender].map(others);
  const isNoteToSelf = isOwnMail && choices.every((choice) => choice.length === 0) && headers.to?.some(isOwn);
  const answered = isNoteToSelf ? sender : (choices.find((choice) => choice.length > 0) ?? []);

  const seen = new Set<string>();
  const undeliverable: Address[] = [];
  function admit(addresses: Address[]): Address[] {
    return addresses.flatMap((address) => {
      const email = address.email.trim();
      if (seen.has(email.toLowerCase())) return [];
      seen.add(email.toLowerCase());
      if (DELIVERABLE.test(email)) return [{ name: oneLine(address.name), email }];
      undeliverable.push(address);
      return [];
    });
  }
  const to = admit(answered);
  const cc = replyAll ? admit([...others(headers.to), ...others(headers.cc)]) : [];

  const warnings: string[] = [];
  const senderEmail = headers.from?.email.trim().toLowerCase();
  if (
    !isOwnMail &&
    senderEmail &&
    to.length > 0 &&
    !to.some((one) => one.email.toLowerCase() === senderEmail)
  ) {
    warnings.push(`The reply goes to the Reply-To address (${emailsOf(to)}), not to the sender.`);
  }
  if (undeliverable.length > 0) warnings.push(`Left out, as not a mail address: ${emailsOf(undeliverable)}.`);
  if (to.length === 0) warnings.push('The message names nobody to answer, so "to" is empty.');
  if (to.some(({ email }) => NO_REPLY.test(email))) warnings.push('The reply goes to a no-reply address.');
  if (replyAll && !isOwnMail && headers.bcc?.some(isOwn)) {
    warnings.push('This account had the message as a blind copy, which a reply to all reveals.');
  }

  // Only the person's own mail is trusted for their name: any sender can call them anything.
  const name = senderEmail === account.toLowerCase() ? oneLine(headers.from?.name ?? '') : '';
  return { from: { name, email: account }, to, cc, warnings };
}

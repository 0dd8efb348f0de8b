import type { Address } from './model.ts';

/** Text for one header: line breaks and other control characters become a single space. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ').trim();
}

/** What would let a name pass for an address, or for two entries of a list. */
const MISLEADING = /[<>@,;"]/;

/** `Ada Byron <ada@example.org>`, or the bare address. Always one line. */
export function formatAddress(address: Address): string {
  const name = oneLine(address.name);
  const email = oneLine(address.email);
  if (name === '' || name.toLowerCase() === email.toLowerCase()) return email;
  const shown = MISLEADING.test(name) ? `"${name.replace(/["\\]/g, '\\$&')}"` : name;
  return email === '' ? shown : `${shown} <${email}>`;
}

import { hash53 } from '../ids.ts';

/** What both ends of the link must know. */
export interface Pairing {
  port: number;
  /** `SECRET_BYTES` random bytes, in lower-case hex. */
  secret: string;
}

export const SECRET_BYTES = 20;

const PREFIX = 'MS1';
/** Crockford's base 32: no letter that can be taken for a digit. */
const ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
/** Two bytes of port, the secret and three bytes of checksum make 200 bits. */
const DIGITS = 40;
const REMEDY = 'Run `mailsill pair` and paste the whole code that it prints.';

const checksum = (hex: string): string => (hash53(hex) % 2 ** 24).toString(16).padStart(6, '0');

export function formatPairingCode({ port, secret }: Pairing): string {
  const hex = secret + port.toString(16).padStart(4, '0');
  const digits = [
    ...BigInt(`0x${hex}${checksum(hex)}`)
      .toString(32)
      .padStart(DIGITS, '0'),
  ]
    .map((digit) => ALPHABET.charAt(parseInt(digit, 32)))
    .join('');
  return PREFIX + digits.replace(/.{8}/g, '-$&');
}

/** Reads a code as people paste it. Throws an error whose message is meant for them. */
export function parsePairingCode(text: string): Pairing {
  const code = text
    .normalize('NFKC')
    .toUpperCase()
    .replace(/[\s\p{P}\p{Cf}`]/gu, '')
    .replace(/O/g, '0')
    .replace(/[IL]/g, '1');
  if (!code.startsWith(PREFIX)) {
    throw new Error(`That is not a pairing code, which starts with ${PREFIX}. ${REMEDY}`);
  }
  const digits = [...code.slice(PREFIX.length)].map((digit) => ALPHABET.indexOf(digit));
  if (digits.length !== DIGITS) {
    throw new Error(`The pairing code is too ${digits.length < DIGITS ? 'short' : 'long'}. ${REMEDY}`);
  }
  const hex = digits
    .reduce((value, digit) => value * 32n + BigInt(digit), 0n)
    .toString(16)
    .padStart((DIGITS * 5) / 4, '0');
  if (digits.includes(-1) || checksum(hex.slice(0, -6)) !== hex.slice(-6)) {
    throw new Error(`The pairing code has a wrong character. ${REMEDY}`);
  }
  return { secret: hex.slice(0, -10), port: parseInt(hex.slice(-10, -6), 16) };
}

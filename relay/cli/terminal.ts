/** Control characters but for tab and line feed, and the characters that reorder or break a line. */
const UNSAFE = /(?![\t\n])[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/** Mail is untrusted: nothing in it may move the cursor, retitle the window or fill the clipboard. */
export const printable = (text: string): string => text.replace(/\r\n?/g, '\n').replace(UNSAFE, '\ufffd');

/** For a field, so that it cannot pose as the next one. */
export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

export function print(...lines: string[]): void {
  console.log(printable(lines.join('\n')));
}

/** JSON.stringify leaves DEL and the 8-bit controls raw. Escaping them keeps the value the same. */
export function printJson(value: unknown): void {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  console.log(JSON.stringify(value).replace(UNSAFE, escape));
}

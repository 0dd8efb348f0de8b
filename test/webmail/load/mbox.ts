import { createReadStream } from 'node:fs';

const HEADER = /^[!-9;-~]+:/;
/** `From `, a sender, and a time or nothing more. Prose that starts with "From " and was not escaped has neither. */
const SEPARATOR = /^From (?!\s*:)(\S*\s*$|.*\d:\d\d)/;

/** One byte is one character, so that mail in any charset passes through unchanged. */
async function* linesOf(path: string): AsyncGenerator<string[]> {
  let rest = '';
  let lineEnd: RegExp | undefined;
  for await (const chunk of createReadStream(path, { encoding: 'latin1', highWaterMark: 1 << 20 })) {
    lineEnd ??= chunk.includes('\n') ? /\r*\n/ : /\r/;
    const lines = (rest + chunk).split(lineEnd);
    rest = lines.pop() ?? '';
    yield lines;
  }
  yield [rest];
}

function joinMessage([separator = '', ...lines]: string[]): Uint8Array {
  if (lines.at(-1) === '') lines.pop();
  const unescaped = lines.map((line) => line.replace(/^>(>*From )/, '$1'));
  return Buffer.from([separator, ...unescaped, ''].join('\r\n'), 'latin1');
}

/** The messages of an mbox, each with its `From ` line, and with CRLF line ends whatever the file has. */
export async function* readMbox(path: string): AsyncGenerator<Uint8Array> {
  let lines: string[] = [];
  for await (const batch of linesOf(path)) {
    for (const line of batch) {
      if (lines.length === 0) {
        const first = line.replace(/^\xef\xbb\xbf/, '');
        if (first.startsWith('From ')) lines.push(first);
        else if (first.trim()) throw new Error(`${path} is not an mbox: ${whatItIs(first)}`);
        continue;
      }
      if (lines.length > 1 && HEADER.test(line) && SEPARATOR.test(lines.at(-1) ?? '')) {
        const next = lines.splice(-1);
        yield joinMessage(lines);
        lines = next;
      }
      lines.push(line);
    }
  }
  if (lines.length === 0) throw new Error(`${path} is not an mbox: it is empty.`);
  if (lines.at(-1) === '') lines.pop();
  yield joinMessage(lines);
}

function whatItIs(firstLine: string): string {
  if (firstLine.startsWith('PK') || firstLine.startsWith('\x1f\x8b')) {
    return 'it is a compressed archive. Unpack it, and name the .mbox file inside.';
  }
  if (/^(\xff\xfe|\xfe\xff)/.test(firstLine)) return 'it is UTF-16 text. Use the file as it was exported.';
  return 'it does not start with a "From " line. Name an mbox file, or a folder of .eml files.';
}

import { analyse } from 'chardet';
import sniffEncoding from 'html-encoding-sniffer';
import { htmlToText } from '../../mail/clean/index.ts';
import type { FileText, MailFile } from '../extraction.ts';

/** Guessing is slow, and this much text is plenty for it. */
const SAMPLE_BYTES = 1 << 16;
/** Charsets that chardet knows and `TextDecoder` does not. */
const UNDECODABLE = /^(?:UTF-32|ISO-2022-(?:CN|KR))/;
/**
 * Four characters in a row outside ASCII, which Cyrillic, Greek or East Asian text gives when read as windows-1252.
 * Western text has such runs only with no-break spaces, or of one repeated sign as in `••••1234`.
 */
const OTHER_SCRIPT = /([^\p{ASCII}\s])(?!\1)[^\p{ASCII}\s]{3}/u;

/** The byte order mark decides, then the `charset` parameter, then a `<meta>` tag, as in a browser. */
export function readPlain({ bytes, contentType }: MailFile): FileText {
  // Mail programs write `us-ascii` when they have not looked.
  const transportLayerEncodingLabel = /charset\s*=\s*"?(?!us-ascii)([\w:.-]+)/i.exec(contentType)?.[1];
  const encoding = sniffEncoding(bytes, { transportLayerEncodingLabel, defaultEncoding: unlabelled(bytes) });
  const text = new TextDecoder(encoding).decode(bytes).replace(/\0+/g, '');
  return { text, omissions: text.includes('\ufffd') ? ['undecodable_characters'] : [] };
}

/**
 * Excel saves CSV in the system's legacy charset, and says so nowhere. Valid UTF-8 is not left to chardet, which
 * misread 6 of 560 real ASCII and UTF-8 texts.
 */
function unlabelled(bytes: Uint8Array): string | undefined {
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(bytes, { stream: true });
    return 'utf-8';
  } catch {
    const firstNonAscii = bytes.findIndex((byte) => byte > 0x7f);
    const start = Math.max(0, firstNonAscii - SAMPLE_BYTES / 2);
    return legacyCharset(bytes.subarray(start, start + SAMPLE_BYTES));
  }
}

/** Among Latin charsets chardet is not asked: it takes `m²` for Central European `m˛`, even with high confidence. */
function legacyCharset(sample: Uint8Array): string | undefined {
  if (!OTHER_SCRIPT.test(new TextDecoder('windows-1252').decode(sample))) return 'windows-1252';
  return analyse(sample).find(({ name }) => !UNDECODABLE.test(name))?.name;
}

export function readHtml(file: MailFile): FileText {
  const source = readPlain(file);
  const { text, hiddenText } = htmlToText(source.text);
  return { text, omissions: hiddenText ? [...source.omissions, 'hidden_text'] : source.omissions };
}

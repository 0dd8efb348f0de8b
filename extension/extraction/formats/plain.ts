import sniffEncoding from 'html-encoding-sniffer';
import { htmlToText } from '../../mail/clean/index.ts';
import type { FileText, MailFile } from '../extraction.ts';

/** The byte order mark decides, then the `charset` parameter, then a `<meta>` tag, as in a browser. */
export function readPlain({ bytes, contentType }: MailFile): FileText {
  // Mail programs write `us-ascii` when they have not looked.
  const transportLayerEncodingLabel = /charset\s*=\s*"?(?!us-ascii)([\w:.-]+)/i.exec(contentType)?.[1];
  const encoding = sniffEncoding(bytes, { transportLayerEncodingLabel, defaultEncoding: unlabelled(bytes) });
  const text = new TextDecoder(encoding).decode(bytes).replace(/\0+/g, '');
  return { text, omissions: text.includes('\ufffd') ? ['undecodable_characters'] : [] };
}

/** Excel on Windows saves CSV as windows-1252, and says so nowhere. */
function unlabelled(bytes: Uint8Array): string {
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(bytes, { stream: true });
    return 'utf-8';
  } catch {
    return 'windows-1252';
  }
}

export function readHtml(file: MailFile): FileText {
  const source = readPlain(file);
  const { text, hiddenText } = htmlToText(source.text);
  return { text, omissions: hiddenText ? [...source.omissions, 'hidden_text'] : source.omissions };
}

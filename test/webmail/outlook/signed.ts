/** Exchange keeps a signed mail's whole MIME entity as its only attachment (MS-OXOSMIME 2.1.3). */
import { headerBlockOf, rawOf } from '../model/make-mail.ts';
import type { Attachment, Message } from '../model/types.ts';

const SIGNED_TYPE = /^Content-Type:\s*multipart\/signed.*\r?\n(?:[ \t].*\n|[ \t].*\r\n)*/im;

/** The `Content-Type` header of a clear-signed mail. */
export const signedTypeOf = (message: Message): string | undefined =>
  message.attachments.length > 0 ? SIGNED_TYPE.exec(headerBlockOf(message))?.[0] : undefined;

/** Opaque-signed and encrypted mail look alike from outside. */
export const isOpaque = ({ attachments }: Message): boolean =>
  attachments.length === 1 && attachments.some(({ type }) => type.includes('pkcs7-mime'));

export function filesOf(message: Message): Attachment[] {
  const header = signedTypeOf(message);
  if (!header) return message.attachments;
  const entity = Buffer.from(rawOf(message))
    .toString('latin1')
    .replace(/^[^]*?\n(?=\r?\n)/, () => header);
  return [{ name: 'smime.p7m', type: 'multipart/signed', content: Buffer.from(entity, 'latin1') }];
}

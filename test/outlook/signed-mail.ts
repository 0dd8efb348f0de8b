const base64 = (content: string | Buffer) =>
  Buffer.from(content).toString('base64').replace(/.{76}/g, '$&\r\n');
const lines = (...all: string[]) => all.join('\r\n');
const head = (subject: string) => ['From: ann@example.org', 'To: me@example.com', `Subject: ${subject}`];
const BASE64 = 'Content-Transfer-Encoding: base64';

const entity = (text: string) =>
  lines(
    ...['Content-Type: multipart/mixed; boundary=m', '', '--m', 'Content-Type: text/plain', BASE64, ''],
    ...[
      base64(text),
      '--m',
      'Content-Type: text/plain',
      'Content-Disposition: attachment; filename=note.txt',
    ],
    ...[BASE64, '', base64('Lunch is at one'), '--m--'],
  );

/** With the file note.txt. The signature is made up. */
export const clearSigned = (subject: string, text: string) =>
  lines(
    ...head(subject),
    'Content-Type: multipart/signed; protocol="application/pkcs7-signature"; boundary=s',
    ...['', '--s', entity(text), '--s', 'Content-Type: application/pkcs7-signature; name=smime.p7s', BASE64],
    ...['', base64('\0\x01\x02\x03\x04'), '--s--', ''],
  );

/** It begins as CMS does, with the type of its content, which follows in the clear. */
export function opaque(subject: string, kind: 'signed' | 'enveloped', text: string) {
  const start = Buffer.from(`308006092a864886f70d01070${kind === 'signed' ? 2 : 3}a080`, 'hex');
  const content = Buffer.concat([start, Buffer.from(entity(text))]);
  return lines(
    ...head(subject),
    'Content-Type: application/pkcs7-mime; name=smime.p7m',
    BASE64,
    '',
    base64(content),
  );
}

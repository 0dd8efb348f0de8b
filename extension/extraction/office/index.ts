import { Unreadable, type FileText } from '../extraction.ts';
import { readDocument } from './docx.ts';
import { OfficePackage, targetsOf } from './package.ts';
import { readPresentation } from './pptx.ts';
import { readWorkbook } from './xlsx.ts';

const READERS = [
  [/^word\/.*\.xml$/i, readDocument],
  [/^xl\/.*\.xml$/i, readWorkbook],
  [/^ppt\/.*\.xml$/i, readPresentation],
] as const;

/** Parts that a person sees and that the text does not give. */
const UNREAD_PARTS = Object.entries({
  pictures: /\/media\//,
  charts: /\/(?:charts|diagrams)\//,
  embedded_files: /\/embeddings\/|\/afchunk/,
});

/** Reads a ZIP archive, if it is a DOCX, XLSX or PPTX file. */
export async function readOffice(bytes: Uint8Array): Promise<FileText> {
  const office = await OfficePackage.open(bytes);
  const [main = ''] = targetsOf(await office.relationships(''), 'officeDocument');
  const read = READERS.find(([name]) => name.test(main))?.[1];
  const { partNames } = office;
  if (!read) {
    const reason = partNames.includes('mimetype')
      ? 'This is an OpenDocument or EPUB file, which is not read.'
      : 'This is a ZIP archive. Archives are not unpacked.';
    throw new Unreadable('unavailable', reason);
  }
  const { text, omissions } = await read(office, main);
  const unread = UNREAD_PARTS.filter(([, name]) => partNames.some((part) => name.test(part)));
  return { text, omissions: [...omissions, ...unread.map(([omission]) => omission)] };
}

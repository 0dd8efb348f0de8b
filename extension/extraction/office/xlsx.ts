import type { FileText } from '../extraction.ts';
import { checkTextLength } from '../limits.ts';
import { loadCellFormats, plainNumber, type CellFormat } from './cell-format.ts';
import { targetsById, targetsOf, type XmlAttributes, type OfficePackage } from './package.ts';

interface Workbook {
  strings: string[];
  formats: CellFormat[];
}

interface WorksheetCell {
  attributes: XmlAttributes;
  value: string;
  formula: string;
}

/** `rPh` holds the reading of Japanese text, which is not part of it. */
const isCellText = (path: readonly string[]): boolean => path.at(-1) === 't' && path.at(-2) !== 'rPh';

/** Characters that XML cannot hold are written as `_x000D_`. */
const unescape = (text: string): string =>
  text.replace(/_x([\dA-F]{4})_/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));

const csvField = (text: string): string => (/[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

/** 0 for `A7`, 26 for `AA7`. */
function columnOf(reference = ''): number | undefined {
  const letters = /^[A-Z]{1,3}/.exec(reference)?.[0];
  return letters
    ? [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1
    : undefined;
}

/** The text of each `element` of a part, with that element's attributes. */
async function textsOf(
  office: OfficePackage,
  part: string,
  element: string,
): Promise<[string, XmlAttributes][]> {
  const found: [string, XmlAttributes][] = [];
  await office.visit(part, {
    open(name, attributes) {
      if (name === element) found.push(['', attributes]);
    },
    text(text, path) {
      const last = found.at(-1);
      if (last && isCellText(path)) last[0] += text;
    },
  });
  return found;
}

function cellText(
  { attributes: { t: type = 'n', s: style = '0' }, value, formula }: WorksheetCell,
  book: Workbook,
): string {
  // A program that writes a workbook without calculating it leaves formulas with no value.
  if (value === '') return formula && type !== 'str' ? `=${formula}` : '';
  if (type === 's') return book.strings[Number(value)] ?? '';
  if (type === 'b') return value === '1' || value === 'true' ? 'TRUE' : 'FALSE';
  if (type !== 'n' || !Number.isFinite(Number(value))) return unescape(value);
  // An identifier may have more digits than a number can hold.
  if (/^\d{16,}$/.test(value)) return value;
  return (book.formats[Number(style)] ?? plainNumber)(Number(value));
}

/** A sheet as CSV. Empty cells keep their place, and any run of empty rows is one empty line. */
async function readSheet(
  office: OfficePackage,
  part: string,
  book: Workbook,
  charsBefore: number,
): Promise<string> {
  const lines: string[] = [];
  let chars = charsBefore;
  let cell: WorksheetCell = { attributes: {}, value: '', formula: '' };
  let line = '';
  let [row, lastRow, column, lastColumn] = [0, 0, -1, 0];
  await office.visit(part, {
    open(name, attributes) {
      if (name === 'row') [row, column, lastColumn, line] = [Number(attributes.r ?? row + 1), -1, 0, ''];
      if (name !== 'c') return;
      cell = { attributes, value: '', formula: '' };
      column = columnOf(attributes.r) ?? column + 1;
    },
    text(text, path) {
      if (path.at(-1) === 'v' || isCellText(path)) cell.value += text;
      else if (path.at(-1) === 'f') cell.formula += text;
    },
    close(name) {
      if (name === 'c') {
        const field = csvField(cellText(cell, book));
        if (field === '') return;
        const commas = Math.max(column - lastColumn, line === '' ? 0 : 1);
        checkTextLength((chars += commas + field.length));
        line += ','.repeat(commas) + field;
        lastColumn = column;
      } else if (name === 'row' && line !== '') {
        if (lines.length > 0 && row > lastRow + 1) lines.push('');
        lines.push(line);
        lastRow = row;
      }
    },
  });
  for (const comments of targetsOf(await office.relationships(part), 'comments')) {
    for (const [text, { ref }] of await textsOf(office, comments, 'comment')) {
      lines.push(`Comment on ${ref}: ${unescape(text)}`);
    }
  }
  return lines.join('\n');
}

export async function readWorkbook(office: OfficePackage, main: string): Promise<FileText> {
  const sheets: XmlAttributes[] = [];
  let isFrom1904 = false;
  await office.visit(main, {
    open(name, attributes) {
      if (name === 'sheet') sheets.push(attributes);
      if (name === 'workbookPr') isFrom1904 ||= /^(?:1|true)$/.test(attributes.date1904 ?? '');
    },
  });

  const related = await office.relationships(main);
  const [strings] = targetsOf(related, 'sharedStrings');
  const [styles] = targetsOf(related, 'styles');
  const book: Workbook = {
    strings: strings ? (await textsOf(office, strings, 'si')).map(([text]) => unescape(text)) : [],
    formats: styles ? await loadCellFormats(office, styles, isFrom1904) : [],
  };

  const parts = targetsById(related);
  let text = '';
  for (const { name, state = 'visible', 'r:id': id } of sheets) {
    const rows = await readSheet(office, parts.get(id) ?? '', book, text.length);
    if (rows !== '') text += `--- Sheet: ${name}${state === 'visible' ? '' : ' (hidden)'} ---\n${rows}\n\n`;
  }
  return { text: text.trimEnd(), omissions: [] };
}

import type { HtmlAttributes } from './elements.ts';
import type { Line } from './writer.ts';

interface TableCell {
  column: number;
  /** Where its lines start among the writer's. */
  start: number;
}

/** A row that fits on one line, with the texts of its filled cells. */
interface TableRow {
  line: Line;
  cells: { column: number; text: string }[];
}

/** Wider tables still give every cell, but not the empty places between them. */
const MAX_ALIGNED_COLUMNS = 64;
/** A cell with more lines than this is a column of a page, unless the table has header cells. */
const MAX_CELL_LINES = 3;
const MAX_CELL_LINES_UNDER_HEADER = 20;
/** A label or a bullet, which reads on into the next cell. */
const LEAD_IN = /^(?:.{1,30}:|[•·▪◦*–-]|\d{1,3}[.)])$/;

const span = (value: string | undefined): number => Math.max(1, parseInt(value ?? '1', 10) || 1);

/**
 * Joins the cells of a row with ` | ` where they are short, and otherwise leaves them one below the other. A
 * table of data also keeps its empty cells, so that values stay under their headings.
 */
export class TableLayout {
  /** Set when it holds another table. */
  isLayout: boolean;
  private hasHeader = false;
  private readonly rows: TableRow[] = [];
  private cells: TableCell[] = [];
  private rowNumber = 0;
  private column = 0;
  /** For each column, the first row that a cell from above does not cover. */
  private readonly freeFrom: number[] = [];

  constructor(
    private readonly lines: Line[],
    attributes: HtmlAttributes,
  ) {
    this.isLayout = attributes.role === 'presentation';
  }

  startCell(name: string, attributes: HtmlAttributes): void {
    this.hasHeader ||= name === 'th';
    while ((this.freeFrom[this.column] ?? 0) > this.rowNumber) this.column++;
    this.cells.push({ column: this.column, start: this.lines.length });
    const end = this.column + span(attributes.colspan);
    if (attributes.rowspan !== undefined) {
      for (let column = this.column; column < Math.min(end, MAX_ALIGNED_COLUMNS); column++) {
        this.freeFrom[column] = this.rowNumber + span(attributes.rowspan);
      }
    }
    this.column = end;
  }

  endRow(): void {
    const { cells, lines } = this;
    const [first] = cells;
    if (!first) return;
    this.cells = [];
    this.column = 0;
    this.rowNumber++;
    const line = lines[first.start];
    if (!line || (cells.length === 1 && first.column === 0)) return;

    const limit = this.isLayout ? 1 : this.hasHeader ? MAX_CELL_LINES_UNDER_HEADER : MAX_CELL_LINES;
    const row: TableRow = { line, cells: [] };
    for (const [index, { column, start }] of cells.entries()) {
      const end = cells[index + 1]?.start ?? lines.length;
      if (end - start > limit) return;
      if (end === start) continue;
      const own = lines.slice(start, end);
      if (own.some(({ quote }) => quote !== line.quote)) return;
      row.cells.push({
        column,
        text: joined(
          own.map(({ text }) => text),
          '; ',
        ),
      });
    }
    if (row.cells.length === 1 && lines.length - first.start > 1) return;
    lines.length = first.start + 1;
    // Paragraphs in cells do not set rows apart.
    if (this.rows.length > 0 && lines[first.start - 1] === this.rows.at(-1)?.line) line.blankLinesBefore = 0;
    this.rows.push(row);
  }

  end(): void {
    this.endRow();
    const full = this.rows.filter(({ cells }) => cells.length > 1);
    const columns = [...new Set(full.flatMap(({ cells }) => cells.map(({ column }) => column)))];
    const isData = !this.isLayout && full.length > 1 && columns.length <= MAX_ALIGNED_COLUMNS;
    columns.sort((one, other) => one - other);

    for (const { line, cells } of this.rows) {
      const texts: string[] = [];
      let next = 0;
      for (const { column, text } of cells) {
        for (; isData && (columns[next] ?? Infinity) <= column; next++) {
          if (columns[next] !== column) texts.push('');
        }
        texts.push(text);
      }
      const [label = ''] = texts;
      const readsOn = texts.length === 2 && label.length <= 32 && LEAD_IN.test(label);
      line.text = joined(texts, readsOn ? ' ' : ' | ');
    }
  }
}

/** Unlike `join`, this copies nothing, which matters when rows lie thousands deep in one another. */
const joined = (texts: string[], separator: string): string =>
  texts.reduce((whole, text) => whole + separator + text);

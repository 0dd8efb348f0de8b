import { applyEdits, modify, parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import { type ConfigFormat, lineEndOf, SERVER_NAME, type Table } from './format.ts';

/** JSON as editors allow it, with comments and trailing commas. */
export function jsonFormat(serversKey: string, extraFields: Table = {}): ConfigFormat {
  return {
    serversKey,
    fields: (launch) => ({ ...extraFields, ...launch }),

    parse(text) {
      const errors: ParseError[] = [];
      const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
      const [error] = errors;
      if (!error) return value === undefined ? {} : value;
      const what = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&').toLowerCase();
      const line = text.slice(0, error.offset).split(/\r\n|\n|\r/).length;
      throw new Error(`it is not valid JSON (${what} on line ${line})`);
    },

    edit(text, fields) {
      const eol = lineEndOf(text);
      const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
      const options = {
        formattingOptions: { eol, insertSpaces: !indent.includes('\t'), tabSize: indent.length },
        // Added at the end, an entry would come between its neighbour and the comment that follows it.
        getInsertionIndex: () => 0,
      };
      const hasValue = parse(text) !== undefined;
      return Object.entries(fields).reduceRight(
        (edited, [name, value]) => applyEdits(edited, modify(edited, [serversKey, SERVER_NAME, name], value, options)),
        hasValue ? text : `${text.trim() ? text + eol : ''}{}${eol}`,
      );
    },
  };
}

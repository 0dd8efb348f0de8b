import {
  findNodeAtLocation,
  type Node,
  parse,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { type ConfigFormat, lineEndOf, SERVER_NAME, type ConfigTable } from './format.ts';

/** JSON as editors allow it, with comments and trailing commas. */
export function jsonFormat(serversKey: string, extraFields: ConfigTable = {}): ConfigFormat {
  return {
    serversKey,
    fields: (launch) => ({ ...extraFields, ...launch }),

    parse(text) {
      const errors: ParseError[] = [];
      const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
      const [error] = errors;
      if (!error) return value === undefined ? {} : value;
      const what = printParseErrorCode(error.error)
        .replace(/\B[A-Z]/g, ' $&')
        .toLowerCase();
      const line = text.slice(0, error.offset).split(/\r\n|\n|\r/).length;
      throw new Error(`it is not valid JSON (${what} on line ${line})`);
    },

    edit(text, fields) {
      const eol = lineEndOf(text);
      return Object.entries(fields).reduceRight(
        (edited, [name, value]) => set(edited, [serversKey, SERVER_NAME, name], value),
        parseTree(text) ? text : `${text.trim() ? text + eol : ''}{}${eol}`,
      );
    },
  };
}

/** The library's own `modify` formats the neighbouring lines anew, and parts them from their comments. */
function set(text: string, path: string[], value: unknown): string {
  const root = parseTree(text);
  const nodeAt = (at: string[]): Node | undefined => root && findNodeAtLocation(root, at);
  const eol = lineEndOf(text);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const newLine = (depth: number): string => eol + indent.repeat(depth);
  const json = JSON.stringify(value, null, indent).replaceAll('\n', newLine(path.length));

  const old = nodeAt(path);
  if (old) return text.slice(0, old.offset) + json + text.slice(old.offset + old.length);
  const [parentPath, name = ''] = [path.slice(0, -1), path.at(-1)];
  const parent = nodeAt(parentPath);
  if (!parent) return set(text, parentPath, { [name]: value });

  // The new property goes first, after a comment on the line of the brace.
  const inside = parent.offset + 1;
  const at = inside + (/^[ \t]*\/\/[^\r\n]*/.exec(text.slice(inside))?.[0].length ?? 0);
  const ending = parent.children?.length ? ',' : text[at] === '}' ? newLine(parentPath.length) : '';
  return `${text.slice(0, at)}${newLine(path.length)}${JSON.stringify(name)}: ${json}${ending}${text.slice(at)}`;
}

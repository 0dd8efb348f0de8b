import {
  createScanner,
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

    remove: (text, withServers) => unset(text, withServers ? [serversKey] : [serversKey, SERVER_NAME]),
  };
}

/** Takes a property out with the space before it and one comma, which undoes `set`. Comments stay. */
function unset(text: string, path: string[]): string {
  const root = parseTree(text);
  const property = root && findNodeAtLocation(root, path)?.parent;
  if (!property?.parent) return text;
  const { offset, length, parent } = property;
  const cut = (whole: string, from: number, to: number): string => whole.slice(0, from) + whole.slice(to);
  const commaAfter = (node: Node): number => {
    const scanner = createScanner(text, true);
    scanner.setPosition(node.offset + node.length);
    scanner.scan();
    return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : -1;
  };
  const [start, end, comma] = [text.slice(0, offset).trimEnd().length, offset + length, commaAfter(property)];
  // A comment on the line above would swallow whatever follows the property on its own line.
  const from =
    /\/\/[^\r\n"]*$/.test(text.slice(parent.offset, start)) && !/^,?[\r\n]/.test(text.slice(end))
      ? offset
      : start;
  if (comma >= 0) return cut(cut(text, comma, comma + 1), from, end);
  const previous = parent.children?.at(-2);
  if (previous) return cut(cut(text, from, end), commaAfter(previous), commaAfter(previous) + 1);
  const isLeftBlank =
    from === parent.offset + 1 && text.slice(end, parent.offset + parent.length).trim() === '}';
  return cut(text, from, isLeftBlank ? parent.offset + parent.length - 1 : end);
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

import {
  ERR_INVALID_UNCOMPRESSED_SIZE,
  Uint8ArrayReader,
  ZipReader,
  type FileEntry,
} from '@zip.js/zip.js/lib/zip-core-custom.js';
import { Parser } from 'htmlparser2';
import { Unreadable } from '../extraction.ts';
import { MAX_UNPACKED_BYTES, MAX_XML_DEPTH, MIB } from '../limits.ts';

export type XmlAttributes = Record<string, string | undefined>;

/**
 * Names come without their prefix, which differs between programs; an attribute that names a relationship is
 * `r:id`. `path` holds the elements around the event, outermost first.
 */
export interface XmlVisitor {
  open?(name: string, attributes: XmlAttributes, path: readonly string[]): void;
  text?(text: string, path: readonly string[]): void;
  close?(name: string, path: readonly string[]): void;
}

export interface Relationship {
  id: string;
  /** The last segment of the type's URI, which the transitional and strict forms of the standard share. */
  type: string;
  /** A part's name, or the address of something outside the file. */
  target: string;
}

const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

function localAttributes(attributes: Record<string, string>): XmlAttributes {
  for (const name in attributes) {
    if (!name.includes(':') || name.startsWith('xmlns')) continue;
    const local = localName(name);
    attributes[local === 'id' && !name.startsWith('w:') ? 'r:id' : local] = attributes[name] ?? '';
  }
  return attributes;
}

function parserFor(visitor: XmlVisitor): Parser {
  const path: string[] = [];
  return new Parser(
    {
      onopentag(name, attributes) {
        if (path.length >= MAX_XML_DEPTH) {
          throw new Unreadable('too_large', `The file's markup is nested more than ${MAX_XML_DEPTH} deep.`);
        }
        const local = localName(name);
        visitor.open?.(local, localAttributes(attributes), path);
        path.push(local);
      },
      ontext: (text) => visitor.text?.(text, path),
      onclosetag() {
        const name = path.pop() ?? '';
        visitor.close?.(name, path);
      },
    },
    { xmlMode: true },
  );
}

const tooLarge = (what: string): Unreadable => new Unreadable('too_large', `The file unpacks to ${what}.`);
const OVER_THE_LIMIT = `more than ${MAX_UNPACKED_BYTES / MIB} MiB`;

/** The ZIP archive of XML parts that a DOCX, XLSX or PPTX file is. Parts are streamed, and never held whole. */
export class OfficePackage {
  private unpacked = 0;

  private constructor(private readonly entries: Map<string, FileEntry>) {}

  static async open(bytes: Uint8Array): Promise<OfficePackage> {
    // Tolerant, as Office is: programs that write these files often get a header's details wrong.
    const options = { useWebWorkers: false, strictness: 'tolerant' } as const;
    const all = await new ZipReader(new Uint8ArrayReader(bytes), options).getEntries();
    const files = all.filter((entry): entry is FileEntry => !entry.directory);
    const declared = files.reduce((sum, file) => sum + file.uncompressedSize, 0);
    if (declared > MAX_UNPACKED_BYTES) throw tooLarge(OVER_THE_LIMIT);
    if (files.some((file) => file.encrypted)) {
      throw new Unreadable('unavailable', 'The ZIP archive is encrypted and needs a password.');
    }
    return new OfficePackage(
      new Map(files.map((file) => [file.filename.replaceAll('\\', '/').toLowerCase(), file])),
    );
  }

  get partNames(): string[] {
    return [...this.entries.keys()];
  }

  /** Rejects when the part is missing. */
  async visit(part: string, visitor: XmlVisitor): Promise<void> {
    const entry = this.entries.get(part.toLowerCase());
    if (!entry) throw new Error('A part is missing.');
    const parser = parserFor(visitor);
    const decoder = new TextDecoder();
    const sink = new WritableStream<Uint8Array>({
      write: (chunk) => {
        // Counted again, since one part can be named any number of times.
        this.unpacked += chunk.length;
        if (this.unpacked > MAX_UNPACKED_BYTES) throw tooLarge(OVER_THE_LIMIT);
        parser.write(decoder.decode(chunk, { stream: true }));
      },
    });
    try {
      await entry.getData(sink);
    } catch (error) {
      // zip.js stops at the first byte past the size that the archive declares.
      const hasLied = error instanceof Error && error.message === ERR_INVALID_UNCOMPRESSED_SIZE;
      throw hasLied ? tooLarge('more than it declares') : error;
    }
    parser.end();
  }

  /** What a part refers to. The part `''` is the package itself. */
  async relationships(part: string): Promise<Relationship[]> {
    const list = part.replace(/[^/]*$/, (name) => `_rels/${name}.rels`);
    if (!this.entries.has(list.toLowerCase())) return [];
    const found: Relationship[] = [];
    await this.visit(list, {
      open(name, { Id: id = '', Type: type = '', Target: target = '', TargetMode: mode }) {
        if (name !== 'Relationship') return;
        const isPart = mode !== 'External';
        found.push({
          id,
          type: type.slice(type.lastIndexOf('/') + 1),
          target: isPart ? decodeURI(new URL(target, `file:///${part}`).pathname.slice(1)) : target,
        });
      },
    });
    return found;
  }
}

export const targetsOf = (relationships: Relationship[], type: string): string[] =>
  relationships.filter((one) => one.type === type).map((one) => one.target);

export const targetsById = (relationships: Relationship[]): Map<string | undefined, string> =>
  new Map(relationships.map(({ id, target }) => [id, target]));

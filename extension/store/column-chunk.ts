/** Keys in one stored chunk. Few, since a batch of bodies touches keys all over and rewrites the chunk of each. */
export const CHUNK_KEYS = 128;

// The stored order: widest first, so that each column is aligned.
const TYPES = {
  receivedAt: Float64Array,
  idHash: Float64Array,
  threadHash: Float64Array,
  senderHash: Float64Array,
  domainHash: Float64Array,
  rfcHash: Float64Array,
  size: Int32Array,
  contentSize: Int32Array,
  folderSet: Uint32Array,
  flags: Uint16Array,
};

type ColumnName = keyof typeof TYPES;
export const COLUMN_NAMES = Object.keys(TYPES) as ColumnName[];
export type ColumnArrays = { [Name in ColumnName]: InstanceType<(typeof TYPES)[Name]> };
/** One message's value in each column. */
export type Cells = Record<ColumnName, number>;

/** A deleted message leaves nothing behind. */
export const EMPTY_CELLS = Object.fromEntries(COLUMN_NAMES.map((name) => [name, 0])) as Cells;

const BYTES_PER_KEY = COLUMN_NAMES.reduce((sum, name) => sum + TYPES[name].BYTES_PER_ELEMENT, 0);

/** The columns of `keys` messages, laid end to end over one buffer. */
export function layOut(keys: number, buffer = new ArrayBuffer(keys * BYTES_PER_KEY)): ColumnArrays {
  let offset = 0;
  const entries = COLUMN_NAMES.map((name) => {
    const column = new TYPES[name](buffer, offset, keys);
    offset += column.byteLength;
    return [name, column];
  });
  return Object.fromEntries(entries) as ColumnArrays;
}

export const chunkBytes = (chunk: ColumnArrays): Uint8Array => new Uint8Array(chunk.flags.buffer);
export const chunkFrom = (bytes: Uint8Array): ColumnArrays => layOut(CHUNK_KEYS, bytes.slice().buffer);

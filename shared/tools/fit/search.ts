import type { SearchResult } from '../results.ts';
import { headersWithin } from './headers.ts';
import type { Fitting, Room } from './room.ts';
import { warningsWithin } from './warnings.ts';

/** A row may take this much, or a quarter of the room if that is less. A longer one keeps the start of its lists. */
const USUAL_ROW_SIZE = 10_000;
const ENTRIES_OF_A_LONG_LIST = 10;
/** Kept free for a cursor, while the rows are counted that fit. */
const CURSOR_SIZE = 160;

/** A cursor belongs to the last row of its page, so a smaller page has to be asked for. */
export async function shrinkSearch<Row extends object>(
  whole: SearchResult<Row>,
  fitting: Fitting<{ limit: number }, SearchResult<Row>>,
): Promise<SearchResult<Row>> {
  const { room, again } = fitting;
  const result = withShortParts(whole, room);
  const { results, near, next_cursor } = result;
  if (room.holds(result)) return result;
  if (near) {
    const nearest = (count: number): SearchResult<Row> => ({ ...result, near: near.slice(0, count) });
    return nearest(room.largest(0, near.length, nearest));
  }
  if (results.length <= 1) return result;
  const limit = room
    .part(room.size - (next_cursor ? 0 : CURSOR_SIZE))
    .largest(1, results.length - 1, (count) => ({ ...result, results: results.slice(0, count) }));
  return shrinkSearch(await again({ limit }), fitting);
}

function withShortParts<Row extends object>(result: SearchResult<Row>, room: Room): SearchResult<Row> {
  const rowRoom = room.part(Math.min(USUAL_ROW_SIZE, room.size / 4));
  const shortRow = (row: Row): Row =>
    rowRoom.holds(row) ? row : headersWithin(row, rowRoom, ENTRIES_OF_A_LONG_LIST);
  const [results, near] = [result.results.map(shortRow), result.near?.map(shortRow)];
  const short = {
    ...result,
    warnings: warningsWithin(result.warnings, room.part(room.size / 5)),
    results,
    near,
  };
  const { counts, counts_omitted = 0 } = result;
  if (!counts) return short;
  // The counts were asked for, so they come before all rows but the first.
  const withCounts = (count: number): SearchResult<Row> => ({
    ...short,
    counts: counts.slice(0, count),
    counts_omitted: counts_omitted + counts.length - count,
  });
  return withCounts(
    room
      .part(room.size - CURSOR_SIZE)
      .largest(0, counts.length, (count) => ({ ...withCounts(count), results: results.slice(0, 1) })),
  );
}

// A file's locator is its `AttachmentId`, or one of these.

/** A cloud link, which has no bytes to download. */
export const LINK_LOCATOR = 'link';

/** The message's whole source. */
export const SOURCE_LOCATOR = 'source';

/** A file in the message's source, by its position. */
export const partLocator = (index: number): string => `part:${index}`;

export const partIn = (locator: string): number | null =>
  /^part:\d+$/.test(locator) ? Number(locator.slice('part:'.length)) : null;

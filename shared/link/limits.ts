/** Raised when either end could misread the other. The handshake itself is the same in every version. */
export const LINK_VERSION = 1;

/** Raised with each release that adds to the tools. A peer that names none is of the first release, whose level is 1. */
export const FEATURE_LEVEL = 2;

export const MAX_FRAME_BYTES = 100 * 2 ** 20;
export const HANDSHAKE_MS = 4_000;

/** Browsers stop an extension's background after 30 s of silence. */
export const PING_MS = 20_000;

/** How often a sleeping extension looks for a relay. A shorter time would never let the browser stop it. */
export const WAKE_MS = 40_000;

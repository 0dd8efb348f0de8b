/** The version of a message that no listing has shown yet. Its folders are a guess, so no hiding rule can judge it. */
export const UNLISTED_VERSION = 'unlisted';

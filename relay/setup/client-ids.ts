/** Apart from the rest of set-up, which the command line loads only when it is asked for. */
export const CLIENT_IDS = ['claude-desktop', 'claude-code', 'cursor', 'vscode', 'codex', 'gemini'] as const;

export type ClientId = (typeof CLIENT_IDS)[number];

/** What the mesh's own sensor takes a tool call to cost. */
export const DEFAULT_TOKENS_PER_CALL = 7000;

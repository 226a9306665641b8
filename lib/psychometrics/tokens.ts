/** The tokens that a tool call costs, as the mesh's own sensor assumes. */
export const DEFAULT_TOKENS_PER_CALL = 7000;

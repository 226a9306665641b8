import type { OperatorMessage } from "@/server/journal/delivery";
import type { Journal } from "@/server/journal/journal";

/** Delivers to an agent with no folder, by storing the answer in the journal for it to fetch. */
export async function storeAnswer(
  journal: Journal,
  agent: string,
  message: OperatorMessage["message"],
): Promise<string> {
  const { verdict_id: id, session_id: session } = message;
  const filename = `from-human-${id}.json`;
  const text = JSON.stringify(message);
  await journal.keep({ agent, sort: "answer", id, session, filename, text });
  return `left it for ${agent} to fetch`;
}

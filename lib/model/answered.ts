import type { Message } from "./kinds/messages";

type HasTurn = Pick<Message, "turn">;

/** How many turns before a reply a message came. Null if either turn is not a number. */
function turnsBefore({ turn }: HasTurn, reply: HasTurn): number | null {
  return typeof turn === "number" && typeof reply.turn === "number" ? reply.turn - turn : null;
}

/** Whether a message has a higher turn than a reply, so that the reply is unlikely to answer it. */
export function isLaterTurn(message: HasTurn, reply: HasTurn): boolean {
  return (turnsBefore(message, reply) ?? 0) < 0;
}

/** Of several messages that a reply could mean, the one with the nearest earlier turn. */
export function nearestBefore<M extends HasTurn>(messages: M[], reply: HasTurn): M | undefined {
  const distance = (message: M): number =>
    (isLaterTurn(message, reply) ? null : turnsBefore(message, reply)) ?? Number.MAX_VALUE;
  return messages.toSorted((a, b) => distance(a) - distance(b))[0];
}

import { Refusal } from "@/lib/errors/refusal";
import { isListName, type ListName } from "@/lib/list/name";
import { isKind, type Kind, KINDS } from "@/lib/model/record";

export function kindNamed(name: string): Kind {
  if (isKind(name)) return name;
  throw new Refusal(
    404,
    `There is no kind of record called "${name}". There are: ${KINDS.join(", ")}.`,
  );
}

export function listNamed(name: string): ListName {
  return isListName(name) ? name : kindNamed(name);
}

import type { Me } from "@/api/schema";
import { SHORT_ID } from "@/ui/format";

interface Somebody {
  id: string;
  name: string;
  email: string | null;
}

/** What tells two people of one name apart. Somebody who joined by invitation has no email. */
export const handleOf = ({ id, email }: Omit<Somebody, "name">) => email ?? id.slice(0, SHORT_ID);

export const nameInFull = (person: Somebody) => `${person.name} (${handleOf(person)})`;

/** Undefined unless the member is one of the namesakes. */
export function handleAmong(namesakes: Me["namesakes"], id?: string | null) {
  const namesake = namesakes.find((one) => one.id === id);
  return namesake && handleOf(namesake);
}

export function nameAmong(namesakes: Me["namesakes"], { id, name }: Omit<Somebody, "email">) {
  const handle = handleAmong(namesakes, id);
  return handle ? `${name} (${handle})` : name;
}

/** An email may hold characters that cannot be seen, and so cannot be typed. */
const comparable = (text: string) =>
  text
    .normalize("NFKC")
    .replace(/[\s\p{C}]/gu, "")
    .toLowerCase();

export const isHandleOf = (person: Somebody, typed: string) => comparable(typed) === comparable(handleOf(person));

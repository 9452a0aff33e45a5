import { SHORT_ID } from "@/ui/format";

interface Somebody {
  id: string;
  name: string;
  email: string | null;
}

/** What tells two people of one name apart. Somebody who joined by invitation has no email. */
export const handleOf = ({ id, email }: Somebody) => email ?? id.slice(0, SHORT_ID);

export const nameInFull = (person: Somebody) => `${person.name} (${handleOf(person)})`;

/** An email may hold characters that cannot be seen, and so cannot be typed. */
const comparable = (text: string) =>
  text
    .normalize("NFKC")
    .replace(/[\s\p{C}]/gu, "")
    .toLowerCase();

export const isHandleOf = (person: Somebody, typed: string) => comparable(typed) === comparable(handleOf(person));
